import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../core/screen.ts";
import { CYCLES_PER_BYTE } from "../board/slice-dma.ts";
import { CASET, DISPOFF, DISPON, INVOFF, INVON, MADCTL, RAMWR, RASET } from "../board/st7735.ts";
import type { CartBoard } from "./cart-board.ts";

export enum Rotation {
  left,
  up,
  right,
  down,
}

const MADCTL_BY_ROTATION = [0xc0, 0xa0, 0x00, 0x60];

/**
 * The part of `gb.tft` that talks to the panel: its select lines, commands and pixel transfers.
 * Anything that needs the bus first lets the running transfers finish, where the console would garble them.
 */
export class PanelLink {
  private mode: "idle" | "data" | "command" = "idle";
  private rotation: Rotation = Rotation.down;

  constructor(private readonly board: CartBoard) {}

  width(): number {
    return this.rotation & 1 ? SCREEN_WIDTH : SCREEN_HEIGHT;
  }

  height(): number {
    return this.rotation & 1 ? SCREEN_HEIGHT : SCREEN_WIDTH;
  }

  /** Chooses the rectangle, both corners included, that the next pixels fill. Leaves the panel idle. */
  setAddrWindow(left: number, top: number, right: number, bottom: number): void {
    this.sendRange(CASET, left, right);
    this.sendRange(RASET, top, bottom);
    this.sendCommand(RAMWR);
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

  setRotation(rotation: Rotation): void {
    this.rotation = rotation & 3;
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

  private setMode(mode: PanelLink["mode"]): void {
    if (mode !== this.mode) this.board.dma.wait();
    this.mode = mode;
  }

  // The library cuts coordinates to a byte.
  private sendRange(command: number, first: number, last: number): void {
    this.sendCommand(command);
    this.sendData(0);
    this.sendData(first);
    this.sendData(0);
    this.sendData(last);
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
