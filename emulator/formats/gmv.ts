// The library's own run-length video, which games also keep their icons in. Frames have no index, and start after a
// header of "GV", its own size, a version, the width, the height, a count of frames and flags.
import { DEFAULT_PALETTE } from "../../core/pixels/palette.ts";

const HEADER_BYTES = 14;
const INDEXED_FLAG = 1;
/** In RGB565: a colour follows. With a count in its low bits: the next colour repeats. */
const ESCAPE = 0x80;
const MAX_PIXELS = 160 * 128;

export interface GmvFrame {
  width: number;
  height: number;
  /** RGB565. What is transparent, or missing from a file that is cut short, is black. */
  pixels: Uint16Array;
}

/** The first frame, if these bytes are a GMV no larger than the screen. */
export function readFirstGmvFrame(bytes: Uint8Array): GmvFrame | undefined {
  if (bytes.length < HEADER_BYTES || String.fromCharCode(bytes[0], bytes[1]) !== "GV") return undefined;
  const halfword = (at: number): number => bytes[at] | (bytes[at + 1] << 8);
  const [width, height] = [halfword(5), halfword(7)];
  if (width * height === 0 || width * height > MAX_PIXELS) return undefined;
  const pixels = new Uint16Array(width * height);
  const data = bytes.subarray(halfword(2));
  if (bytes[11] & INDEXED_FLAG) readIndexed(data, pixels, width);
  else readRgb565(data, pixels);
  return { width, height, pixels };
}

/** Pairs of a count and a byte of two pixels. Rows are padded to whole bytes. */
function readIndexed(data: Uint8Array, pixels: Uint16Array, width: number): void {
  const rowBytes = Math.ceil(width / 2);
  const packed = new Uint8Array(rowBytes * (pixels.length / width));
  for (let at = 0, end = 0; at + 1 < data.length && end < packed.length; end += data[at], at += 2) {
    packed.fill(data[at + 1], end, end + data[at]);
  }
  for (let i = 0; i < pixels.length; i++) {
    const x = i % width;
    const pair = packed[Math.floor(i / width) * rowBytes + (x >> 1)];
    pixels[i] = DEFAULT_PALETTE[x & 1 ? pair & 0xf : pair >> 4];
  }
}

function readRgb565(data: Uint8Array, pixels: Uint16Array): void {
  for (let at = 0, end = 0; at < data.length && end < pixels.length; ) {
    const count = data[at] > ESCAPE ? data[at++] - ESCAPE : 1;
    const code = data[at++];
    const color = code === ESCAPE ? data[at++] | (data[at++] << 8) : (DEFAULT_PALETTE[code] ?? 0);
    pixels.fill(color, end, end + count);
    end += count;
  }
}
