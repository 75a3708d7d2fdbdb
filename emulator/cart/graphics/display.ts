import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";
import { Image, type ImageArguments } from "./image.ts";

/** `gb.display`: the image that is stretched over the screen at the end of each frame. */
export class Display extends Image {
  constructor() {
    super(SCREEN_WIDTH / 2, SCREEN_HEIGHT / 2);
  }

  /** Also does what the library's DISPLAY_MODE setting would: text doubles on the full-size 16-colour display. */
  override init(...source: ImageArguments): void {
    super.init(...source);
    const { state } = this;
    state.defaultFontSize = this.indexed && Math.max(this.width(), this.height()) === SCREEN_WIDTH ? 2 : 1;
    state.fontSize = state.defaultFontSize;
  }

  /** Swaps width and height. */
  turn(): void {
    super.init(this.height(), this.width(), this.colorMode);
  }
}
