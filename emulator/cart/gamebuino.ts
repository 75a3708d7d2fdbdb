import { Buttons } from "./buttons.ts";
import type { CartBoard } from "./cart-board.ts";
import { PanelLink } from "./panel-link.ts";

const DEFAULT_FRAME_RATE = 25;
/** The library takes the rate as a byte. */
const MAX_FRAME_RATE = 255;

/** `gb`: the console as a cart sees it, under the official library's names. */
export class Gamebuino {
  readonly buttons = new Buttons();
  readonly tft: PanelLink;
  private framesPerSecond = DEFAULT_FRAME_RATE;

  constructor(private readonly board: CartBoard) {
    this.tft = new PanelLink(board);
  }

  /** 1 in the first call of `loop`. */
  get frameCount(): number {
    return this.board.frame;
  }

  setFrameRate(framesPerSecond: number): void {
    if (!(framesPerSecond >= 1 && framesPerSecond <= MAX_FRAME_RATE)) {
      throw new RangeError(`setFrameRate takes 1 to ${MAX_FRAME_RATE} frames a second, not ${framesPerSecond}.`);
    }
    this.framesPerSecond = framesPerSecond;
  }

  getFrameRate(): number {
    return this.framesPerSecond;
  }

  /** A frame's length in whole milliseconds. */
  getTimePerFrame(): number {
    return Math.floor(1000 / this.framesPerSecond);
  }

  /** Emulated milliseconds since the cart started. */
  millis(): number {
    return Math.floor(this.board.clock.ms);
  }
}
