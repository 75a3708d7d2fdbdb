import { swapBytes } from "../../../core/pixels/color.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";
import { CYCLES_PER_BYTE } from "../../board/slice-dma.ts";
import { DISPOFF, DISPON, INVOFF, INVON, MADCTL } from "../../board/st7735.ts";
import type { CartBoard } from "../cart-board.ts";
import { refuseMembers } from "../missing-members.ts";
import { Graphics } from "./graphics.ts";
import type { Crop, Drawable } from "./library-images.ts";
import { PanelCanvas } from "./panel-canvas.ts";

export enum Rotation {
  left,
  up,
  right,
  down,
}

export const ROTATION_LEFT: Rotation = Rotation.left;
export const ROTATION_UP: Rotation = Rotation.up;
export const ROTATION_RIGHT: Rotation = Rotation.right;
export const ROTATION_DOWN: Rotation = Rotation.down;

const MADCTL_BY_ROTATION = [0xc0, 0xa0, 0x00, 0x60];
/** Three commands, and four coordinates of two bytes. */
const WINDOW_BYTES = 11;

/**
 * `gb.tft`: the panel's select lines, commands and pixel transfers, and every drawing call straight onto it.
 * Anything that needs the bus first lets the running transfers finish, where the console would garble them.
 */
export class Tft extends Graphics {
  protected readonly canvas: PanelCanvas = new PanelCanvas(this.drawBuffer.bind(this));
  private mode: "idle" | "data" | "command" = "idle";
  private rotation: Rotation = Rotation.down;
  private drawnSincePresent = false;

  constructor(private readonly board: CartBoard) {
    super(board.drawing);
  }

  /** Wakes the panel, upright. It is so already when a cart starts. */
  init(): void {
    this.idleMode();
    this.board.panel.wake();
    this.invertDisplay(false);
    this.setRotation(Rotation.down);
  }

  /** Stretches the display over the screen, unless it has no pixels. */
  present(display: Drawable): void {
    const hasPixels = display.surface.pixels.length > 0;
    if (hasPixels && this.drawnSincePresent) {
      this.board.warn(
        "covered",
        "gb.display is sent over what was drawn on gb.tft. Call gb.display.init(0, 0, ColorMode.rgb565) in setup.",
      );
    }
    if (hasPixels) this.drawImage(0, 0, display, this.width(), this.height());
    this.drawnSincePresent = false;
  }

  /** Chooses the rectangle, both corners included, that the next pixels fill. Leaves the panel idle. */
  setAddrWindow(left: number, top: number, right: number, bottom: number): void {
    this.idleMode();
    this.board.clock.state.cycles += WINDOW_BYTES * CYCLES_PER_BYTE;
    // The library cuts coordinates to a byte.
    this.board.panel.openWindow(left & 0xff, top & 0xff, right & 0xff, bottom & 0xff);
  }

  /** Selects the panel, for pixels. */
  dataMode(): void {
    this.setMode("data");
  }

  /** Selects the panel, for commands. */
  commandMode(): void {
    this.setMode("command");
  }

  /** Deselects the panel. */
  idleMode(): void {
    this.setMode("idle");
  }

  /**
   * Starts sending `count` byte-swapped RGB565 pixels, and returns at once.
   * The buffer belongs to the DMA until `waitForTransfers`.
   */
  sendBuffer(buffer: Uint16Array, count: number = buffer.length): void {
    if (!(buffer instanceof Uint16Array)) throw new TypeError("sendBuffer takes a Uint16Array of pixels.");
    if (!(count >= 0 && count <= buffer.length)) {
      throw new RangeError(`sendBuffer was asked for ${count} pixels from a buffer of ${buffer.length}.`);
    }
    if (this.mode === "data") {
      this.drawnSincePresent = true;
      if (count >= 1) this.board.dma.send(buffer, count | 0);
    } else if (this.mode === "command") {
      for (const byte of new Uint8Array(buffer.buffer, buffer.byteOffset, (count | 0) * 2)) this.sendCommand(byte);
      this.mode = "command";
    } else {
      this.board.warn(
        "idle",
        "sendBuffer sent pixels to a panel that was not listening. Call gb.tft.dataMode() first.",
      );
    }
  }

  /** Lets time pass until the DMA has finished with every buffer. */
  waitForTransfers(): void {
    this.board.dma.wait();
  }

  /** Sends one RGB565 pixel to the window's cursor. */
  pushColor(color: number): void {
    this.idleMode();
    this.drawnSincePresent = true;
    this.sendData(color >> 8);
    this.sendData(color);
  }

  /** Sends a rectangle of byte-swapped RGB565 pixels, and waits for it. */
  drawBuffer(x: number, y: number, buffer: Uint16Array, width: number, height: number): void {
    this.setAddrWindow(x, y, x + width - 1, y + height - 1);
    this.dataMode();
    this.sendBuffer(buffer, width * height);
    this.idleMode();
  }

  /** Sends one row of plain RGB565 pixels. */
  drawBufferedLine(x: number, y: number, buffer: Uint16Array, width: number, _image?: Drawable): void {
    this.drawBuffer(x, y, buffer.subarray(0, width).map(swapBytes), width, 1);
  }

  setRotation(rotation: Rotation): void {
    this.rotation = rotation & 3;
    this.canvas.width = this.rotation & 1 ? SCREEN_WIDTH : SCREEN_HEIGHT;
    this.canvas.height = this.rotation & 1 ? SCREEN_HEIGHT : SCREEN_WIDTH;
    this.sendCommand(MADCTL);
    this.sendData(MADCTL_BY_ROTATION[this.rotation]);
  }

  getRotation(): Rotation {
    return this.rotation;
  }

  invertDisplay(inverted: boolean): void {
    this.sendCommand(inverted ? INVON : INVOFF);
  }

  setPower(on: boolean): void {
    this.sendCommand(on ? DISPON : DISPOFF);
  }

  protected paste(x: number, y: number, picture: Drawable, crop?: Crop): void {
    if (crop) this.canvas.paste(x, y, picture, crop);
    else this.pasteScaled(x, y, picture, picture.surface.width, picture.surface.height);
  }

  protected pasteScaled(x: number, y: number, picture: Drawable, width: number, height: number): void {
    this.canvas.pasteScaled(x, y, picture, width, height);
  }

  private setMode(mode: Tft["mode"]): void {
    if (mode !== this.mode) this.board.dma.wait();
    this.mode = mode;
  }

  private sendCommand(command: number): void {
    this.idleMode();
    this.board.clock.state.cycles += CYCLES_PER_BYTE;
    this.board.panel.writeCommand(command);
  }

  private sendData(byte: number): void {
    this.board.clock.state.cycles += CYCLES_PER_BYTE;
    this.board.panel.writeData(byte & 0xff);
  }
}

refuseMembers(Tft.prototype, {
  "setTransparentColor() clearTransparentColor() transparentColor transparentColorIndex useTransparentIndex":
    "The panel is never drawn on anything: call setTransparentColor on the Image that you draw.",
});
