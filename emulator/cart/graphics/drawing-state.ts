import { DEFAULT_PALETTE } from "../../../core/pixels/palette.ts";
import type { Pixel } from "../../../core/pixels/surface.ts";
import { font3x5 } from "../../../core/text/fonts.ts";
import type { GlyphSheet } from "../../../core/text/glyph-sheet.ts";
import type { CellFont, GFXfont } from "../../../core/text/text.ts";
import { Language } from "../language.ts";
import { LangCode } from "../language-codes.ts";
import { BlendMode, Color } from "./colors.ts";

/** What drawing needs to know of its machine. */
export interface DrawingHost {
  readonly frame: number;
  warn(kind: string, problem: string): void;
}

let running: DrawingState | undefined;

/** The state that an image joins when it is built: that of the machine that is running. */
export function runningDrawingState(): DrawingState {
  return running ?? new DrawingState({ frame: 0, warn() {} });
}

/** What the library keeps in static members, shared by every image. Each machine has its own. */
export class DrawingState {
  color: Pixel = Color.white;
  background: Pixel = Color.white;
  /** Whether those two are indices: a colour is converted for the image that it is set on. */
  colorsAreIndices = false;
  /** Kept by reference, so that a cart can change its entries. */
  palette: number[] | Uint16Array = [...DEFAULT_PALETTE];
  alpha = 255;
  tint = 0xffff;
  blendMode: BlendMode = BlendMode.blend;
  cursorX = 0;
  cursorY = 0;
  font: CellFont | GlyphSheet = font3x5;
  /** Used in place of `font` while it is set. */
  gfxFont: GFXfont | undefined = undefined;
  fontSize = 1;
  /** The size that `clear` goes back to, which follows the display's mode. */
  defaultFontSize = 1;
  textWrap = true;
  cp437 = true;
  language = new Language(LangCode.en);

  constructor(readonly host: DrawingHost) {}

  /** Call before a machine's code runs, so that the images which it builds join this state. */
  activate(): void {
    running = this;
  }

  resetText(): void {
    this.cursorX = this.cursorY = 0;
    this.font = font3x5;
    this.fontSize = this.defaultFontSize;
    this.textWrap = this.cp437 = true;
  }

  /** Quirk image-reset: what constructing any image does in the library. */
  resetForNewImage(): void {
    this.resetText();
    this.fontSize = 1;
    this.gfxFont = undefined;
    this.color = this.background = Color.white;
    this.colorsAreIndices = false;
  }

  snapshot(): Partial<DrawingState> {
    return { ...this };
  }

  restore(snapshot: Partial<DrawingState>): void {
    Object.assign(this, snapshot);
  }
}
