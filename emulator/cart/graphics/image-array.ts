import { PALETTE_SIZE } from "../../../core/pixels/palette.ts";
import { NO_KEY, PixelFormat, pixelArrayLength, Surface } from "../../../core/pixels/surface.ts";

/**
 * A picture as the library keeps it in flash: width, height, frames, frame loop, transparent colour, colour mode, then
 * pixels. These are 16-bit words for RGB565, or bytes for indices, with two bytes for the frames.
 */
export type ImageArray = Uint16Array | Uint8Array | readonly number[];

/** An image's frames, stacked from top to bottom. */
export interface FrameSheet {
  sheet: Surface;
  frames: number;
  /** The number of console frames that each one shows for, or 0 to hold still. */
  frameLoop: number;
}

const WORD_HEADER = 6;
const BYTE_HEADER = 7;

/** A typed array's pixels are used in place. */
export function readImageArray(data: ImageArray): FrameSheet {
  const values = typedValues(data);
  const inWords = values instanceof Uint16Array;
  const headerLength = inWords ? WORD_HEADER : BYTE_HEADER;
  if (values.length < headerLength)
    throw new RangeError(`An image's data starts with a header of ${headerLength} values.`);
  const [width, height] = values;
  const frames = (inWords ? values[2] : values[2] | (values[3] << 8)) || 1;
  const [frameLoop, key, mode] = values.subarray(headerLength - 3, headerLength);
  const format = mode === 1 ? PixelFormat.indexed4 : PixelFormat.rgb565;
  const byteCount = pixelArrayLength(format, width, height * frames) * (mode === 1 ? 1 : 2);
  const body = values.subarray(headerLength);
  if (mode > 1 || body.byteLength < byteCount) {
    throw new RangeError(
      `An image's header says ${frames} frame(s) of ${width}x${height} in colour mode ${mode}. ` +
        (mode > 1
          ? "The mode is 0 for RGB565 or 1 for indices."
          : `That takes ${byteCount} bytes, but ${body.byteLength} follow.`),
    );
  }
  const bytes = new Uint8Array(body.buffer, body.byteOffset, byteCount);
  const pixels = mode === 1 ? bytes : inWords ? body : new Uint16Array(bytes.slice().buffer);
  const sheet = new Surface(format, width, height * frames, pixels);
  sheet.key = (mode === 1 ? key < PALETTE_SIZE : key !== 0) ? key : NO_KEY;
  return { sheet, frames, frameLoop: frameLoop & 0xff };
}

export function refuseFilename(value: unknown): void {
  if (typeof value !== "string") return;
  throw new TypeError(`A cart does not read pictures from the card. Import it: import picture from "./${value}";`);
}

/** A plain array is taken as bytes if it has an indexed image's header, unless it is exactly an RGB565 image too. */
function typedValues(data: ImageArray): Uint16Array | Uint8Array {
  if (data instanceof Uint16Array || data instanceof Uint8Array) return data;
  refuseFilename(data);
  if (!Array.isArray(data))
    throw new TypeError("Expected an Image or an array of image data. For a Surface, use Image.fromSurface.");
  const [width, height, frames, , , mode] = data;
  const complete = (mode & 0xffff) === 0 && frames > 0 && data.length === WORD_HEADER + width * height * frames;
  return complete || (data[WORD_HEADER] & 0xffff) !== 1 ? Uint16Array.from(data) : Uint8Array.from(data);
}
