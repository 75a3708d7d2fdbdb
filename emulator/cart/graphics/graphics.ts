import { int16 } from "../../../core/arithmetic.ts";
import type { GlyphSheet } from "../../../core/text/glyph-sheet.ts";
import { createCellFont, type GFXfont } from "../../../core/text/text.ts";
import type { Translatable } from "../language.ts";
import { refuseMembers } from "../missing-members.ts";
import { type ImageArray, readImageArray } from "./image-array.ts";
import { type Crop, type Drawable, stillPicture } from "./library-images.ts";
import { drawCharacter, measureText, type TextBounds, writeText } from "./library-text.ts";
import { Painter } from "./painter.ts";
import { formatNumber, formatPrintf } from "./print-format.ts";

export type Printable = Translatable | number | boolean;

/** A proportional font's cursor is on the baseline, which the library takes to be this far below a cell's top. */
const BASELINE = 6;

/** The library's Graphics class, which every Image and `gb.tft` share: a Painter that also draws text and images. */
export abstract class Graphics extends Painter {
  drawImage(x: number, y: number, image: Drawable | ImageArray): void;
  /** Scaled. A negative size mirrors the image in place. */
  drawImage(x: number, y: number, image: Drawable | ImageArray, width: number, height: number): void;
  /** Cropped. */
  drawImage(
    x: number,
    y: number,
    image: Drawable | ImageArray,
    sourceX: number,
    sourceY: number,
    width: number,
    height: number,
  ): void;
  drawImage(x: number, y: number, image: Drawable | ImageArray, a?: number, b?: number, c?: number, d?: number): void {
    const picture = (image as Drawable | undefined)?.nextFrame
      ? (image as Drawable)
      : this.temporaryPicture(image as ImageArray);
    picture.nextFrame();
    if (a === undefined || b === undefined) {
      this.paste(int16(x), int16(y), picture);
      return;
    }
    // A crop or a size that changes nothing is the plain call, whose quirks differ.
    const { width, height } = picture.surface;
    if (c !== undefined && d !== undefined) {
      const crop = { x: int16(a), y: int16(b), width: int16(c), height: int16(d) };
      const whole = crop.x === 0 && crop.y === 0 && crop.width === width && crop.height === height;
      this.paste(int16(x), int16(y), picture, whole ? undefined : crop);
    } else if (int16(a) === width && int16(b) === height) this.paste(int16(x), int16(y), picture);
    else this.pasteScaled(int16(x), int16(y), picture, int16(a), int16(b));
  }

  /** `format` is a base (`HEX`, ...) for a whole number, or else a number of decimals. */
  print(value: Printable, format?: number): void;
  print(x: number, y: number, value: Printable): void;
  print(first: Printable, second?: number, third?: Printable): void {
    if (third !== undefined) this.setCursor(Number(first), Number(second));
    this.write(third === undefined ? this.textOf(first, second) : this.textOf(third));
  }

  println(value?: Printable, format?: number): void;
  /** Quirk println-xy: this form adds no newline. */
  println(x: number, y: number, value: Printable): void;
  println(first: Printable = "", second?: number, third?: Printable): void {
    if (third === undefined) this.write(`${this.textOf(first, second)}\n`);
    else this.print(Number(first), Number(second), third);
  }

  printf(format: Translatable, ...values: unknown[]): void;
  printf(x: number, y: number, format: Translatable, ...values: unknown[]): void;
  printf(...given: unknown[]): void {
    if (typeof given[0] === "number") this.setCursor(given.shift() as number, given.shift() as number);
    this.write(formatPrintf(this.textOf(given.shift() as Translatable), given));
  }

  /** Prints a text, or the character with this code. */
  write(text: string | number): void {
    const { state } = this;
    writeText(state, this.canvas, toText(text), this.pen, this.adopt(state.background));
  }

  /** Leaves the cursor alone. */
  drawChar(x: number, y: number, character: string | number, size: number = this.state.fontSize): void {
    const { state } = this;
    drawCharacter(
      state,
      this.canvas,
      int16(x),
      int16(y),
      toText(character),
      size & 0xff,
      this.pen,
      this.adopt(state.background),
    );
  }

  /** Returns what the library writes through its pointers. */
  getTextBounds(text: Translatable, x: number = 0, y: number = 0): TextBounds {
    return measureText(this.state, this.canvas, this.textOf(text), int16(x), int16(y));
  }

  /** A built-in font, an array of width, height and columns, or a GFXfont, which stays until `setFont()` ends it. */
  setFont(font?: GlyphSheet | ArrayLike<number> | GFXfont | null): void {
    const { state } = this;
    if (!font || "glyph" in font) {
      if (!font !== !state.gfxFont) this.cursorY += font ? BASELINE : -BASELINE;
      state.gfxFont = font ?? undefined;
      return;
    }
    state.font =
      "drawing" in font ? font : createCellFont(font[0] & 0xff, font[1] & 0xff, new Uint8Array(font).subarray(2));
    state.cp437 = true;
  }

  /** A cell's width at size 1. */
  getFontWidth(): number {
    return this.state.font.width + 1;
  }

  getFontHeight(): number {
    return this.state.font.height + 1;
  }

  get fontWidth(): number {
    return this.getFontWidth();
  }

  get fontHeight(): number {
    return this.getFontHeight();
  }

  get gfxFont(): GFXfont | null {
    return this.state.gfxFont ?? null;
  }

  /** Unlike `setFont`, this leaves the cursor alone. */
  set gfxFont(font: GFXfont | null) {
    this.state.gfxFont = font ?? undefined;
  }

  setFontSize(size: number): void {
    this.state.fontSize = size & 0xff || 1;
  }

  get fontSize(): number {
    return this.state.fontSize;
  }

  set fontSize(size: number) {
    this.setFontSize(size);
  }

  setTextWrap(wrap: boolean): void {
    this.state.textWrap = wrap;
  }

  get textWrap(): boolean {
    return this.state.textWrap;
  }

  set textWrap(wrap: boolean) {
    this.setTextWrap(wrap);
  }

  /** With `false`, codes from 176 up show the next glyph, as in old Adafruit fonts. */
  cp437(correct: boolean = true): void {
    this.state.cp437 = correct;
  }

  get _cp437(): boolean {
    return this.state.cp437;
  }

  set _cp437(correct: boolean) {
    this.cp437(correct);
  }

  clearTextVars(): void {
    this.state.resetText();
  }

  setCursor(x: number, y: number): void {
    this.cursorX = x;
    this.cursorY = y;
  }

  setCursorX(x: number): void {
    this.cursorX = x;
  }

  setCursorY(y: number): void {
    this.cursorY = y;
  }

  getCursorX(): number {
    return this.cursorX;
  }

  getCursorY(): number {
    return this.cursorY;
  }

  get cursorX(): number {
    return this.state.cursorX;
  }

  set cursorX(x: number) {
    this.state.cursorX = int16(x);
  }

  get cursorY(): number {
    return this.state.cursorY;
  }

  set cursorY(y: number) {
    this.state.cursorY = int16(y);
  }

  protected abstract paste(x: number, y: number, picture: Drawable, crop?: Crop): void;

  protected abstract pasteScaled(x: number, y: number, picture: Drawable, width: number, height: number): void;

  /** The library builds an Image for the call, with all that this resets. */
  private temporaryPicture(data: ImageArray): Drawable {
    const { sheet, frames } = readImageArray(data);
    sheet.palette = this.state.palette;
    this.state.resetForNewImage();
    return stillPicture(frames === 1 ? sheet : sheet.rows(0, sheet.height / frames));
  }

  private textOf(value: Printable, format?: number): string {
    if (typeof value === "string") return value;
    return typeof value === "number" || typeof value === "boolean"
      ? formatNumber(Number(value), format)
      : this.state.language.get(value);
  }
}

function toText(textOrCode: string | number): string {
  return typeof textOrCode === "string" ? textOrCode : String.fromCharCode(textOrCode & 0xff);
}

refuseMembers(Graphics.prototype, {
  "font fontWidth fontHeight": "Call setFont.",
  "drawImageCrop()": "Call drawImage(x, y, image, sourceX, sourceY, width, height).",
});
