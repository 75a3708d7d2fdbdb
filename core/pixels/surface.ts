import { fillStrips } from "../blit/byte-strips.ts";
import { SCREEN_WIDTH } from "../screen.ts";
import { type Rgb565, swapBytes } from "./color.ts";
import { DEFAULT_PALETTE, nearestIndex, type Palette } from "./palette.ts";

export enum PixelFormat {
  rgb565,
  /** High byte first, as the panel takes it. */
  rgb565Swapped,
  /** Two palette indices a byte, the left one in the high half. Rows are padded to whole bytes. */
  indexed4,
}

/** A pixel as its surface stores it: RGB565 in either byte order, or an index. */
export type Pixel = number;

export const NO_KEY: Pixel = -1;

/** The most pixels in one surface: 8192x8192, or 128 MB. */
const MAX_SURFACE_PIXELS = 1 << 26;

/** From this many bytes on, the engine's own fill repays the cost of calling it. */
const NATIVE_FILL_BYTES = 256;

/** What shapes and text are drawn on. It clips whatever is drawn. */
export interface Canvas {
  readonly width: number;
  readonly height: number;
  /** The y of the first row. */
  readonly top: number;
  plot(x: number, y: number, pixel: Pixel): void;
  fillRect(x: number, y: number, width: number, height: number, pixel: Pixel): void;
}

/** A rectangle of pixels in memory. Coordinates are cut to whole numbers, and NaN counts as 0. */
export class Surface implements Canvas {
  readonly pixels: Uint16Array | Uint8Array;
  /** The same memory, for moving several pixels at once. */
  readonly view: DataView;
  /** The same again, two colours at a time, if every row starts at a multiple of four bytes. */
  readonly pairs: Int32Array | undefined;
  /** Pixels from one row to the next. */
  readonly stride: number;
  /** Where the first row lies when the surface is drawn on: 0, or a slice's y. */
  top = 0;
  /** The pixel that is left out when the surface is blitted. */
  key: Pixel = NO_KEY;
  /** For the RGB565 formats, each pixel's opacity from 0 to 255. */
  alpha: Uint8Array | undefined = undefined;
  /** The colours of an indexed surface. */
  palette: Palette = DEFAULT_PALETTE;

  /** Uses `pixels` in place: a Uint8Array for `indexed4`, otherwise a Uint16Array. */
  constructor(
    readonly format: PixelFormat,
    readonly width: number,
    readonly height: number,
    pixels?: Uint16Array | Uint8Array,
  ) {
    const length = pixelArrayLength(format, width, height);
    const PixelArray = format === PixelFormat.indexed4 ? Uint8Array : Uint16Array;
    this.pixels = pixels ?? new PixelArray(length);
    if (this.pixels.BYTES_PER_ELEMENT !== PixelArray.BYTES_PER_ELEMENT || this.pixels.length < length) {
      throw new RangeError(
        `A ${width}x${height} ${PixelFormat[format]} picture needs a ${PixelArray.name} of ${length}.`,
      );
    }
    if (this.pixels.length > length) this.pixels = this.pixels.subarray(0, length);
    const { buffer, byteOffset, byteLength } = this.pixels;
    this.view = new DataView(buffer, byteOffset, byteLength);
    const hasPairs = format !== PixelFormat.indexed4 && (byteOffset | (width << 1)) % 4 === 0;
    this.pairs = hasPairs ? new Int32Array(buffer, byteOffset, length >> 1) : undefined;
    this.stride = format === PixelFormat.indexed4 ? width + (width & 1) : width;
  }

  /** The pixel that comes closest to a colour. */
  encode(color: Rgb565): Pixel {
    if (this.format === PixelFormat.indexed4) return nearestIndex(this.palette, color);
    return this.format === PixelFormat.rgb565 ? color & 0xffff : swapBytes(color);
  }

  decode(pixel: Pixel): Rgb565 {
    if (this.format === PixelFormat.indexed4) return this.palette[pixel] & 0xffff;
    return this.format === PixelFormat.rgb565 ? pixel : swapBytes(pixel);
  }

  /** The pixel at `row * stride + column`. */
  read(offset: number): Pixel {
    if (this.format !== PixelFormat.indexed4) return this.view.getUint16(offset << 1, true);
    return (this.view.getUint8(offset >> 1) >> (offset & 1 ? 0 : 4)) & 15;
  }

  write(offset: number, pixel: Pixel): void {
    if (this.format === PixelFormat.indexed4) writeNibble(this.view, offset, pixel);
    else this.view.setUint16(offset << 1, pixel, true);
  }

  contains(x: number, y: number): boolean {
    return x >= 0 && x < this.width && y >= this.top && y < this.top + this.height;
  }

  /** Gives 0 outside the surface. */
  getPixel(x: number, y: number): Pixel {
    return this.contains(x | 0, y | 0) ? this.read(((y | 0) - this.top) * this.stride + (x | 0)) : 0;
  }

  plot(x: number, y: number, pixel: Pixel): void {
    if (this.contains(x | 0, y | 0)) this.write(((y | 0) - this.top) * this.stride + (x | 0), pixel);
  }

  fill(pixel: Pixel): void {
    this.pixels.fill(this.format === PixelFormat.indexed4 ? (pixel & 15) * 0x11 : pixel);
  }

  /** An empty or inside-out rectangle draws nothing. */
  fillRect(x: number, y: number, width: number, height: number, pixel: Pixel): void {
    const left = Math.max(x | 0, 0);
    const right = Math.min((x | 0) + (width | 0), this.width);
    const firstRow = Math.max((y | 0) - this.top, 0);
    const endRow = Math.min((y | 0) - this.top + (height | 0), this.height);
    if (left < right && firstRow < endRow)
      this.fillInside(firstRow * this.stride + left, right - left, endRow - firstRow, pixel);
  }

  /** Rows `firstRow` onward, as a surface that shares this one's memory. */
  rows(firstRow: number, height: number): Surface {
    const start = pixelArrayLength(this.format, this.width, firstRow);
    const part = new Surface(this.format, this.width, height, this.pixels.subarray(start));
    part.key = this.key;
    part.alpha = this.alpha?.subarray(firstRow * this.stride, (firstRow + height) * this.stride);
    part.palette = this.palette;
    return part;
  }

  /** A surface like this one, with memory of its own. */
  copy(): Surface {
    const { format, width, height, pixels, key, alpha, palette } = this;
    return Object.assign(new Surface(format, width, height, pixels.slice()), { key, alpha: alpha?.slice(), palette });
  }

  private fillInside(offset: number, width: number, height: number, pixel: Pixel): void {
    const { format, stride } = this;
    if (format !== PixelFormat.indexed4) {
      this.fillBytes(offset << 1, width << 1, height, stride << 1, pixel & 0xffff);
      return;
    }
    const end = offset + width;
    if (offset & 1) this.fillColumn(offset, height, pixel);
    if (end & 1) this.fillColumn(end - 1, height, pixel);
    const firstByte = (offset + 1) >> 1;
    if (end >> 1 > firstByte)
      this.fillBytes(firstByte, (end >> 1) - firstByte, height, stride >> 1, (pixel & 15) * 0x1111);
  }

  private fillColumn(offset: number, height: number, pixel: Pixel): void {
    const { view, stride } = this;
    for (let row = 0, at = offset; row < height; row++, at += stride) writeNibble(view, at, pixel);
  }

  private fillBytes(start: number, width: number, rows: number, stride: number, pattern: number): void {
    if (width < NATIVE_FILL_BYTES) {
      fillStrips(this.view, start, width, rows, stride, pattern);
      return;
    }
    const shift = this.pixels.BYTES_PER_ELEMENT >> 1;
    for (let row = 0, at = start; row < rows; row++, at += stride)
      this.pixels.fill(pattern, at >> shift, (at + width) >> shift);
  }
}

export function writeNibble(view: DataView, offset: number, index: Pixel): void {
  const shift = (~offset & 1) << 2;
  view.setUint8(offset >> 1, (view.getUint8(offset >> 1) & (0xf0 >> shift)) | ((index & 15) << shift));
}

/** How many bytes (`indexed4`) or 16-bit words hold a picture of this size. */
export function pixelArrayLength(format: PixelFormat, width: number, height: number): number {
  if (width !== width >>> 0 || height !== height >>> 0 || width * height > MAX_SURFACE_PIXELS) {
    throw new RangeError(
      `A picture's sides are whole numbers, and it has ${MAX_SURFACE_PIXELS} pixels at most, not ${width}x${height}.`,
    );
  }
  return (format === PixelFormat.indexed4 ? (width + 1) >> 1 : width) * height;
}

const sliceSurfaces = new WeakMap<Uint16Array, Surface>();

/** A slice's buffer as a surface that takes screen coordinates. It is made once for each buffer. */
export function sliceSurface(buffer: Uint16Array, sliceY: number): Surface {
  let surface = sliceSurfaces.get(buffer);
  if (!surface) {
    surface = new Surface(PixelFormat.rgb565Swapped, SCREEN_WIDTH, Math.floor(buffer.length / SCREEN_WIDTH), buffer);
    sliceSurfaces.set(buffer, surface);
  }
  surface.top = sliceY | 0;
  return surface;
}
