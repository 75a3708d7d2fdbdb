import { int16 } from "../../../core/arithmetic.ts";
import { convertSurface } from "../../../core/pixels/pixel-conversion.ts";
import { NO_KEY, type Pixel, PixelFormat, Surface } from "../../../core/pixels/surface.ts";
import { refuseMembers } from "../missing-members.ts";
import { asColor, type Color, type ColorIndex, ColorMode, type Ink } from "./colors.ts";
import { runningDrawingState } from "./drawing-state.ts";
import { Graphics } from "./graphics.ts";
import { type FrameSheet, type ImageArray, readImageArray, refuseFilename } from "./image-array.ts";
import { type Crop, type Drawable, paste, pasteScaled, stillPicture } from "./library-images.ts";

/** What an Image is built from: data, another Image to share pixels with, or a size. */
export type ImageArguments =
  | []
  | [data: ImageArray | Image]
  | [width: number, height: number, mode?: ColorMode, frames?: number, frameLoop?: number]
  | [width: number, height: number, frames: number, frameLoop?: number];

/** A blank RGB565 image has magenta as its key. An indexed one gets its low byte, which no pixel can match. */
const BLANK_KEY = 0xf81f;

/** A picture of one or more frames, to draw and to draw on. */
export class Image extends Graphics implements Drawable {
  imported = false;
  /** The number of console frames that each frame shows for, or 0 to hold still. */
  frame_looping = 0;
  frames = 1;
  /** The frame that shows. Change it with `setFrame`. */
  frame = 0;
  declare protected canvas: Surface;
  declare private sheet: Surface;
  private frameSurfaces: Surface[] = [];
  /** The draws that have counted since this frame began to show. */
  frame_loopcounter = 0;
  /** The low byte of the console frame in which a draw last counted. */
  last_frame = 0;

  constructor(...source: ImageArguments) {
    super(runningDrawingState());
    this.state.resetForNewImage();
    this.load(source);
  }

  /** Wraps a surface whose frames are stacked from top to bottom. It keeps its alpha, and draws in every mode. */
  static fromSurface(sheet: Surface, frames: number = 1, frameLoop: number = 0): Image {
    if (!(Number.isInteger(frames) && frames >= 1 && sheet.height % frames === 0)) {
      throw new RangeError(`A picture ${sheet.height} pixels high cannot be cut into ${frames} frames.`);
    }
    const image = new this();
    const swapped = sheet.format === PixelFormat.rgb565Swapped;
    image.show({ sheet: swapped ? convertSurface(sheet, PixelFormat.rgb565) : sheet, frames, frameLoop }, true);
    return image;
  }

  /** Starts again as the constructor would. */
  init(...source: ImageArguments): void {
    this.load(source);
  }

  /** The frame that shows, for the rendering core to draw or to draw on. */
  get surface(): Surface {
    this.canvas.palette = this.state.palette;
    return this.canvas;
  }

  frameSurface(frame: number): Surface {
    const clamped = Math.min(frame & 0xffff, this.frames - 1);
    const height = this.sheet.height / this.frames;
    this.frameSurfaces[clamped] ??= this.sheet.rows(clamped * height, height);
    this.frameSurfaces[clamped].palette = this.state.palette;
    return this.frameSurfaces[clamped];
  }

  /** The showing frame's memory: a Uint16Array of colours, or a Uint8Array with two indices a byte. */
  get _buffer(): Uint16Array | Uint8Array {
    return this.canvas.pixels;
  }

  /** An image has its memory from the start. */
  allocateBuffer(): void {}

  /** In bytes. */
  getBufferSize(): number {
    return this.canvas.pixels.byteLength;
  }

  /** A plain RGB565 number or an index, whichever the image holds; 0 outside it. */
  getPixel(x: number, y: number): Pixel {
    return this.canvas.getPixel(x, y);
  }

  getPixelColor(x: number, y: number): Color {
    return asColor(this.surface.decode(this.canvas.getPixel(x, y)));
  }

  getPixelIndex(x: number, y: number): ColorIndex {
    return this.indexed ? this.getPixel(x, y) : this.rgb565ToIndex(this.getPixel(x, y));
  }

  /** On an RGB565 image, black means none. */
  setTransparentColor(color: Ink): void {
    const pixel = this.pixelFor(color);
    this.setKey(this.indexed || pixel !== 0 ? pixel : NO_KEY);
  }

  clearTransparentColor(): void {
    this.setKey(NO_KEY);
  }

  /** The key as the image holds it, or 0 for none. */
  get transparentColor(): Pixel {
    return Math.max(this.sheet.key, 0);
  }

  set transparentColor(pixel: Pixel) {
    this.setTransparentColor(this.indexed ? pixel & 15 : asColor(pixel));
  }

  get transparentColorIndex(): ColorIndex {
    return this.transparentColor;
  }

  set transparentColorIndex(index: ColorIndex) {
    this.setTransparentColor(index & 15);
  }

  get useTransparentIndex(): boolean {
    return this.indexed && this.sheet.key !== NO_KEY;
  }

  /** Switching it on makes `transparentColorIndex` transparent. */
  set useTransparentIndex(use: boolean) {
    if (this.indexed) this.setKey(use ? this.transparentColorIndex : NO_KEY);
  }

  /** Draws one row of pixels in this image's own mode, leaving out `image`'s key. */
  drawBufferedLine(x: number, y: number, buffer: Uint16Array | Uint8Array, width: number, image?: Image): void {
    const line = new Surface(this.canvas.format, Math.max(int16(width), 0), 1, buffer);
    line.key = image?.indexed === this.indexed ? image.sheet.key : NO_KEY;
    this.drawImage(x, y, stillPicture(line));
  }

  /** Only `gb.tft` can invert; as in the library, an image ignores this. */
  invertDisplay(_inverted: boolean): void {}

  /** Past the last frame, shows the last. */
  setFrame(frame: number): void {
    this.canvas = this.frameSurface(frame);
    this.frame = Math.min(frame & 0xffff, this.frames - 1);
    this.frame_loopcounter = 0;
    this.last_frame = this.state.host.frame & 0xff;
  }

  /** Counts a draw toward the next frame, once a console frame at most. `drawImage` calls this. */
  nextFrame(): void {
    if (this.frames === 1 || !this.frame_looping || this.last_frame === (this.state.host.frame & 0xff)) return;
    this.last_frame = this.state.host.frame & 0xff;
    if (++this.frame_loopcounter >= this.frame_looping) this.setFrame((this.frame + 1) % this.frames);
  }

  /** Fails as it does on a console with no card. */
  save(filename: string): boolean {
    this.state.host.warn("image file", `${filename} was not written: use gbmeta run --screenshot or --gif instead.`);
    return false;
  }

  startRecording(filename: string): boolean {
    return this.save(filename);
  }

  /** There is never a recording to stop. */
  stopRecording(): void {}

  protected paste(x: number, y: number, picture: Drawable, crop?: Crop): void {
    paste(this.state, this.surface, x, y, picture, crop);
  }

  protected pasteScaled(x: number, y: number, picture: Drawable, width: number, height: number): void {
    pasteScaled(this.state, this.surface, x, y, picture, width, height);
  }

  private load(source: ImageArguments): void {
    const [first, , third] = source;
    refuseFilename(third);
    if (first instanceof Image) {
      this.show({ sheet: first.sheet, frames: first.frames, frameLoop: first.frame_looping }, first.imported);
      this.setFrame(first.frame);
    } else if (first === undefined || typeof first === "number") this.show(blankFrames(...(source as number[])), false);
    else this.show(readImageArray(first), false);
  }

  private show({ sheet, frames, frameLoop }: FrameSheet, imported: boolean): void {
    // A view of its own, so that its key is too.
    this.sheet = sheet.rows(0, sheet.height);
    this.frameSurfaces = frames === 1 ? [this.sheet] : [];
    this.frames = frames;
    this.frame_looping = frameLoop;
    this.imported = imported;
    this.indexed = sheet.format === PixelFormat.indexed4;
    this.setFrame(0);
  }

  private setKey(key: Pixel): void {
    this.sheet.key = key;
    for (const surface of Object.values(this.frameSurfaces)) surface.key = key;
  }
}

refuseMembers(Image.prototype, {
  _buffer: "Copy pixels in with _buffer.set, or give init an array.",
  bufferSize: "Call getBufferSize.",
  frame_handler: "Call setFrame or nextFrame.",
});

function blankFrames(width: number = 0, height: number = 0, ...rest: number[]): FrameSheet {
  const indexed = rest[0] === ColorMode.index;
  const hasMode = indexed || (rest[0] ?? ColorMode.rgb565) === ColorMode.rgb565;
  const [count = 1, frameLoop = 1] = hasMode ? rest.slice(1) : rest;
  const frames = count & 0xffff || 1;
  const sheet = new Surface(
    indexed ? PixelFormat.indexed4 : PixelFormat.rgb565,
    Math.trunc(width),
    Math.trunc(height) * frames,
  );
  sheet.key = indexed ? BLANK_KEY & 0xff : BLANK_KEY;
  return { sheet, frames, frameLoop: frameLoop & 0xff };
}
