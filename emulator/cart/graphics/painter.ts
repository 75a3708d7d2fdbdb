import { int16 } from "../../../core/arithmetic.ts";
import { blit } from "../../../core/blit/blit.ts";
import type { Rgb565 } from "../../../core/pixels/color.ts";
import { nearestIndex, PALETTE_SIZE, type Palette } from "../../../core/pixels/palette.ts";
import { type Canvas, type Pixel, PixelFormat, Surface } from "../../../core/pixels/surface.ts";
import { drawArcs, drawCircle, drawLine, fillCircle, fillTriangle } from "../../../core/shapes.ts";
import { refuseMembers } from "../missing-members.ts";
import { type ColorUnion, colorUnion } from "./color-union.ts";
import {
  asColor,
  type BlendMode,
  Color,
  type ColorIndex,
  ColorMode,
  createColor,
  type Ink,
  isIndex,
  isInk,
  refuseInk,
} from "./colors.ts";
import type { DrawingState } from "./drawing-state.ts";
import { type Bitmap, drawBitmap, drawScaledBitmap, drawTurnedBitmap, getBitmapPixel } from "./library-bitmaps.ts";
import { drawHorizontal, drawRoundRect, fillHalves, fillRect, fillRoundRect } from "./library-shapes.ts";

/** The index that `clear` leaves to write with, for each index that it fills with. */
const CONTRASTING_INDEX = [7, 10, 11, 9, 5, 4, 8, 0, 6, 3, 1, 2, 14, 15, 12, 13];

/** The colours, shapes and bitmaps of the library's Graphics class. Coordinates are cut to 16 bits, as there. */
export abstract class Painter {
  protected abstract canvas: Canvas & { fill(pixel: Pixel): void };
  protected indexed = false;

  constructor(protected readonly state: DrawingState) {}

  width(): number {
    return this.canvas.width;
  }

  height(): number {
    return this.canvas.height;
  }

  get _width(): number {
    return this.width();
  }

  get _height(): number {
    return this.height();
  }

  get colorMode(): ColorMode {
    return this.indexed ? ColorMode.index : ColorMode.rgb565;
  }

  /** Text has a background only if it is given, and differs. */
  setColor(color: Ink, background?: Ink): void;
  setColor(red: number, green: number, blue: number): void;
  setColor(first: Ink, second: Ink = first, blue?: number): void {
    const { state } = this;
    state.color = this.pixelFor(blue === undefined ? first : createColor(first, second, blue));
    state.background = blue === undefined && !Object.is(second, first) ? this.pixelFor(second) : state.color;
    state.colorsAreIndices = this.indexed;
  }

  /** Changes the colour but not the background, and returns the one before. */
  setTmpColor(color: Ink): Ink {
    const previous = this.inkOf(this.state.color);
    this.setColor(color, this.inkOf(this.state.background));
    return previous;
  }

  get color(): ColorUnion {
    return colorUnion(this.state, "color");
  }

  set color(union: ColorUnion) {
    this.color.c = Number(union);
  }

  get bgcolor(): ColorUnion {
    return colorUnion(this.state, "background");
  }

  set bgcolor(union: ColorUnion) {
    this.bgcolor.c = Number(union);
  }

  /** Keeps the array itself, so later changes to its entries show. */
  setPalette(palette: readonly Color[] | Uint16Array): void {
    if (!(palette?.length > 0)) throw new TypeError(`setPalette takes an array of ${PALETTE_SIZE} colours.`);
    // An entry may be filled in later.
    for (const color of palette) if (!isInk(color ?? 0)) refuseInk(color);
    this.state.palette = Object.isFrozen(palette) ? [...palette] : (palette as number[] | Uint16Array);
  }

  getPalette(): Color[] | Uint16Array {
    return this.state.palette;
  }

  get colorIndex(): Color[] | Uint16Array {
    return this.getPalette();
  }

  set colorIndex(palette: readonly Color[] | Uint16Array) {
    this.setPalette(palette);
  }

  rgb565ToIndex(color: Rgb565): ColorIndex {
    const { palette } = this.state;
    const exact = palette.indexOf(color);
    return exact >= 0 && exact < PALETTE_SIZE ? exact : nearestIndex(palette, color);
  }

  /** Looks up `length` packed indices, starting at the first byte's second one if `skipFirst`. */
  indexTo565(colors: Uint16Array, indices: Uint8Array, palette: Palette, length: number, skipFirst: boolean): void {
    const source = new Surface(PixelFormat.indexed4, indices.length * 2, 1, indices);
    source.palette = palette;
    blit(new Surface(PixelFormat.rgb565, colors.length, 1, colors), 0, 0, source, skipFirst ? 1 : 0, 0, length);
  }

  /** The opacity of images drawn on RGB565 images, from 0 to 255. */
  get alpha(): number {
    return this.state.alpha;
  }

  set alpha(alpha: number) {
    this.state.alpha = alpha & 0xff;
  }

  /** The colour that those images are multiplied by; white for none. */
  get tint(): Rgb565 {
    return this.state.tint;
  }

  set tint(tint: Rgb565) {
    this.state.tint = tint & 0xffff;
  }

  get blendMode(): BlendMode {
    return this.state.blendMode;
  }

  set blendMode(mode: BlendMode) {
    this.state.blendMode = mode;
  }

  fill(color?: Ink): void {
    this.canvas.fill(color === undefined ? this.pen : this.pixelFor(color));
  }

  /** Fills, picks a contrasting colour, and resets the cursor, font, font size and wrapping. */
  clear(color: Ink = Color.black): void {
    const pixel = this.pixelFor(color);
    this.canvas.fill(pixel);
    this.setColor(this.indexed ? CONTRASTING_INDEX[pixel] : asColor(~pixel));
    this.state.resetText();
  }

  drawPixel(x: number, y: number, color?: Ink): void {
    this.canvas.plot(int16(x), int16(y), color === undefined ? this.pen : this.pixelFor(color));
  }

  _drawPixel(x: number, y: number): void {
    this.drawPixel(x, y);
  }

  _fill(): void {
    this.fill();
  }

  drawLine(x0: number, y0: number, x1: number, y1: number): void {
    drawLine(this.canvas, x0, y0, x1, y1, this.pen);
  }

  drawFastHLine(x: number, y: number, width: number): void {
    drawHorizontal(this.canvas, this.indexed, int16(x), int16(y), int16(width), this.pen);
  }

  drawFastVLine(x: number, y: number, height: number): void {
    this.fillRect(x, y, 1, height);
  }

  drawRect(x: number, y: number, width: number, height: number): void {
    this.drawRoundRect(x, y, width, height, 0);
  }

  fillRect(x: number, y: number, width: number, height: number): void {
    fillRect(this.canvas, int16(x), int16(y), int16(width), int16(height), this.pen);
  }

  drawRoundRect(x: number, y: number, width: number, height: number, radius: number): void {
    drawRoundRect(this.canvas, this.indexed, int16(x), int16(y), int16(width), int16(height), int16(radius), this.pen);
  }

  fillRoundRect(x: number, y: number, width: number, height: number, radius: number): void {
    fillRoundRect(this.canvas, int16(x), int16(y), int16(width), int16(height), int16(radius), this.pen);
  }

  drawCircle(x: number, y: number, radius: number): void {
    drawCircle(this.canvas, x, y, radius, this.pen);
  }

  fillCircle(x: number, y: number, radius: number): void {
    // All that the library draws of a negative radius is the centre column.
    if (int16(radius) < 0) this.drawFastVLine(x, int16(y) - int16(radius), 2 * int16(radius) + 1);
    else fillCircle(this.canvas, x, y, radius, this.pen);
  }

  /** `corners` adds up 1 for top left, 2 for top right, 4 for bottom right and 8 for bottom left. */
  drawCircleHelper(x: number, y: number, radius: number, corners: number): void {
    drawArcs(this.canvas, x, y, radius, corners, this.pen);
  }

  /** `halves` adds up 1 for right and 2 for left. */
  fillCircleHelper(x: number, y: number, radius: number, halves: number, stretch: number): void {
    fillHalves(this.canvas, int16(x), int16(y), int16(radius), halves, int16(stretch), this.pen);
  }

  drawTriangle(x0: number, y0: number, x1: number, y1: number, x2: number, y2: number): void {
    this.drawLine(x0, y0, x1, y1);
    this.drawLine(x1, y1, x2, y2);
    this.drawLine(x2, y2, x0, y0);
  }

  fillTriangle(x0: number, y0: number, x1: number, y1: number, x2: number, y2: number): void {
    fillTriangle(this.canvas, x0, y0, x1, y1, x2, y2, this.pen);
  }

  drawBitmap(x: number, y: number, bitmap: Bitmap, scale?: number): void;
  drawBitmap(x: number, y: number, bitmap: Bitmap, rotation: number, flip: number): void;
  drawBitmap(x: number, y: number, bitmap: Bitmap, option?: number, flip?: number): void {
    const { canvas, pen } = this;
    const scale = flip === undefined ? option : undefined;
    if (option !== undefined && flip !== undefined && (option | flip) & 0xff) {
      drawTurnedBitmap(canvas, x, y, bitmap, option, flip, pen);
      return;
    }
    // At scale 1 the library draws both ways, and their bugs differ.
    if (scale === undefined || (scale & 0xff) === 1) drawBitmap(canvas, this.indexed, x, y, bitmap, pen);
    if (scale !== undefined) drawScaledBitmap(canvas, x, y, bitmap, scale, pen);
  }

  getBitmapPixel(bitmap: Bitmap, x: number, y: number): boolean {
    return getBitmapPixel(bitmap, x, y);
  }

  /** The current colour, as this image stores it. */
  protected get pen(): Pixel {
    return this.adopt(this.state.color);
  }

  /** One of the state's two colours, which may have been set on an image of the other mode. */
  protected adopt(pixel: Pixel): Pixel {
    return this.state.colorsAreIndices === this.indexed ? pixel : this.pixelFor(this.inkOf(pixel));
  }

  protected pixelFor(ink: Ink): Pixel {
    if (!isInk(ink)) refuseInk(ink);
    if (isIndex(ink)) return this.indexed ? ink | 0 : this.state.palette[ink | 0] & 0xffff;
    return this.indexed ? this.rgb565ToIndex(ink) : ink & 0xffff;
  }

  private inkOf(pixel: Pixel): Ink {
    return this.state.colorsAreIndices ? pixel : asColor(pixel);
  }
}

refuseMembers(Painter.prototype, { "_width _height colorMode": "Call init(width, height, mode)." });
