import { SCREEN_PIXELS } from "../../core/screen.ts";
import type { ScreenComparison } from "../board/machine.ts";
import { St7735 } from "../board/st7735.ts";

/** Two views of one buffer. */
interface PanelMemory {
  pixels: Uint16Array<ArrayBuffer>;
  bytes: Uint8Array<ArrayBuffer>;
}

/**
 * A panel that can lend out its picture, where a copy would cost a tenth of a light cart's frame. The next write goes
 * to a second memory. Only what that frame does not overwrite from the top down is copied across: usually nothing.
 */
export class LendingPanel extends St7735 {
  private other: PanelMemory | undefined = undefined;
  /** The borrower's, while the present memory is lent. */
  private differ: ScreenComparison | undefined = undefined;
  /** From this pixel on, the picture is still in the other memory. */
  private staleFrom = SCREEN_PIXELS;

  lendScreen(differ: ScreenComparison): Uint16Array | undefined {
    this.differ = differ;
    return this.peekScreen();
  }

  override writePixels(pixels: Uint16Array, count: number): void {
    // A whole screen leaves the cursor where it was.
    const isWhole = count === SCREEN_PIXELS && pixels.length === count && this.straightRun() === count;
    if (isWhole && this.differ?.(pixels, this.state.memory) === false) return;
    this.leaveLentMemory();
    if (this.cursorIndex() === this.staleFrom && count <= this.straightRun()) this.staleFrom += count;
    else this.catchUp();
    super.writePixels(pixels, count);
  }

  override writeData(byte: number): void {
    this.leaveLentMemory();
    this.catchUp();
    super.writeData(byte);
  }

  override readScreen(target?: Uint16Array): Uint16Array {
    this.catchUp();
    return super.readScreen(target);
  }

  override peekScreen(): Uint16Array | undefined {
    this.catchUp();
    return super.peekScreen();
  }

  private leaveLentMemory(): void {
    if (!this.differ) return;
    this.differ = undefined;
    const next = this.other ?? createMemory();
    this.other = { pixels: this.state.memory, bytes: this.memoryBytes };
    this.state.memory = next.pixels;
    this.memoryBytes = next.bytes;
    this.staleFrom = 0;
  }

  private catchUp(): void {
    const { other, staleFrom } = this;
    if (other && staleFrom < SCREEN_PIXELS) this.state.memory.set(other.pixels.subarray(staleFrom), staleFrom);
    this.staleFrom = SCREEN_PIXELS;
  }
}

function createMemory(): PanelMemory {
  const pixels = new Uint16Array(SCREEN_PIXELS);
  return { pixels, bytes: new Uint8Array(pixels.buffer) };
}
