import { SCREEN_HEIGHT, SCREEN_WIDTH } from "./screen.ts";

/** Something that can draw any horizontal band of the screen. */
export interface Renderable {
  /** `buffer` holds rows `sliceY` to `sliceY + sliceHeight - 1`, 160 byte-swapped RGB565 pixels each. */
  draw(sliceY: number, sliceHeight: number, buffer: Uint16Array): void;
}

/** Where slices go. `gb.tft` is one. */
export interface SliceOutput {
  setAddrWindow(left: number, top: number, right: number, bottom: number): void;
  dataMode(): void;
  idleMode(): void;
  sendBuffer(buffer: Uint16Array, pixelCount: number): void;
  waitForTransfers(): void;
}

/**
 * Draws the full screen through two small buffers, since a whole RGB565 frame would not fit in the console's RAM.
 * One buffer is drawn while the other is sent. Each slice starts black.
 */
export class SliceRenderer {
  readonly sliceHeight: number;
  private readonly buffers: readonly Uint16Array[];
  // Replaced rather than changed, so a renderable may subscribe or leave in the middle of a frame.
  private renderables: readonly Renderable[] = [];

  constructor(sliceHeight: number = 8) {
    if (!Number.isInteger(sliceHeight) || sliceHeight < 1 || SCREEN_HEIGHT % sliceHeight !== 0) {
      throw new RangeError(
        `A slice's height must divide ${SCREEN_HEIGHT} (1, 2, 4, 8, ...), but it is ${sliceHeight}.`,
      );
    }
    this.sliceHeight = sliceHeight;
    this.buffers = [new Uint16Array(SCREEN_WIDTH * sliceHeight), new Uint16Array(SCREEN_WIDTH * sliceHeight)];
  }

  /** Draws `renderable` over those that subscribed before it, from the next frame on. */
  subscribe(renderable: Renderable): void {
    if (!this.renderables.includes(renderable)) this.renderables = [...this.renderables, renderable];
  }

  unsubscribe(renderable: Renderable): void {
    this.renderables = this.renderables.filter((other) => other !== renderable);
  }

  /** Draws and sends one frame. */
  render(output: SliceOutput): void {
    const { renderables, sliceHeight } = this;
    for (let sliceY = 0, turn = 0; sliceY < SCREEN_HEIGHT; sliceY += sliceHeight, turn ^= 1) {
      const buffer = this.buffers[turn];
      buffer.fill(0);
      for (let i = 0; i < renderables.length; i++) renderables[i].draw(sliceY, sliceHeight, buffer);
      output.waitForTransfers();
      output.setAddrWindow(0, sliceY, SCREEN_WIDTH - 1, sliceY + sliceHeight - 1);
      output.dataMode();
      output.sendBuffer(buffer, buffer.length);
    }
    output.waitForTransfers();
    output.idleMode();
  }
}
