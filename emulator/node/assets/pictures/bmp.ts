import { rgb565 } from "../../../../core/pixels/color.ts";
import { checkImageSize, type RgbaImage } from "./rgba-image.ts";

const FILE_HEADER_BYTES = 14;
const CORE_HEADER_BYTES = 12;
const INFO_HEADER_BYTES = 40;
/** The first header with room for an alpha mask. */
const V3_HEADER_BYTES = 56;
const MASKS_OFFSET = FILE_HEADER_BYTES + INFO_HEADER_BYTES;

const BI_RGB = 0;
const BI_RLE8 = 1;
const BI_RLE4 = 2;
const BI_BITFIELDS = 3;
const BI_ALPHABITFIELDS = 6;

const DEPTHS_BY_COMPRESSION: Record<number, number[] | undefined> = {
  [BI_RGB]: [1, 2, 4, 8, 16, 24, 32],
  [BI_RLE8]: [8],
  [BI_RLE4]: [4],
  [BI_BITFIELDS]: [16, 32],
  [BI_ALPHABITFIELDS]: [16, 32],
};

const END_OF_LINE = 0;
const END_OF_BITMAP = 1;
const DELTA = 2;

interface Header {
  headerBytes: number;
  pixelOffset: number;
  width: number;
  height: number;
  topDown: boolean;
  depth: number;
  compression: number;
}

/** Decodes a Windows bitmap of 1 to 32 bits: plain, run-length or with bit fields, in either row order. */
export function decodeBmp(file: Buffer): RgbaImage {
  const header = readHeader(file);
  const { width, height, depth, compression } = header;
  const isRunLength = compression === BI_RLE8 || compression === BI_RLE4;
  const values = isRunLength ? readRuns(file, header) : readRows(file, header);
  if (depth <= 8) return { width, height, ...lookUpColors(values, file, header) };
  return { width, height, rgba: splitChannels(values, masksOf(file, header, values)) };
}

function readHeader(file: Buffer): Header {
  need(file, FILE_HEADER_BYTES + CORE_HEADER_BYTES);
  const headerBytes = file.readUInt32LE(14);
  const isCore = headerBytes === CORE_HEADER_BYTES;
  if (!isCore && headerBytes < INFO_HEADER_BYTES) throw new Error(`no known BMP has a header of ${headerBytes} bytes`);
  need(file, FILE_HEADER_BYTES + headerBytes);
  const signedHeight = isCore ? file.readUInt16LE(20) : file.readInt32LE(22);
  const header = {
    headerBytes,
    pixelOffset: file.readUInt32LE(10),
    width: isCore ? file.readUInt16LE(18) : file.readInt32LE(18),
    height: Math.abs(signedHeight),
    topDown: signedHeight < 0,
    depth: file.readUInt16LE(isCore ? 24 : 28),
    compression: isCore ? BI_RGB : file.readUInt32LE(30),
  };
  checkImageSize(header.width, header.height);
  if (header.pixelOffset < FILE_HEADER_BYTES + headerBytes) throw new Error("its pixels start inside its header");
  if (!DEPTHS_BY_COMPRESSION[header.compression]?.includes(header.depth)) {
    throw new Error(
      `BMP compression ${header.compression} at ${header.depth} bits a pixel is not supported. Save it as a PNG`,
    );
  }
  return header;
}

function need(file: Buffer, bytes: number): void {
  if (file.length < bytes) throw new Error(`it is cut short, at ${file.length} bytes of ${bytes} or more`);
}

/** Where the file's `row`th row starts in the picture. */
function rowStart({ width, height, topDown }: Header, row: number): number {
  return (topDown ? row : height - 1 - row) * width;
}

/** The `x`th value of 1 to 8 bits from `start`, leftmost highest. */
function packedValue(file: Buffer, start: number, x: number, depth: number): number {
  const bit = x * depth;
  return (file[start + (bit >> 3)] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
}

function readRows(file: Buffer, header: Header): Uint32Array {
  const { width, height, depth, pixelOffset } = header;
  const stride = Math.ceil((width * depth) / 32) * 4;
  // Some writers leave out the last row's padding.
  need(file, pixelOffset + stride * (height - 1) + Math.ceil((width * depth) / 8));
  const values = new Uint32Array(width * height);
  const bytes = depth / 8;
  for (let row = 0; row < height; row++) {
    const from = pixelOffset + row * stride;
    const to = rowStart(header, row);
    for (let x = 0; x < width; x++) {
      values[to + x] = depth <= 8 ? packedValue(file, from, x, depth) : file.readUIntLE(from + x * bytes, bytes);
    }
  }
  return values;
}

/** Pixels that the runs skip keep the palette's first colour; those past a row's end are its padding. */
function readRuns(file: Buffer, header: Header): Uint32Array {
  const { width, height, depth } = header;
  const values = new Uint32Array(width * height);
  let x = 0;
  let row = 0;
  const put = (count: number, start: number, period: number): void => {
    const to = rowStart(header, row) + x;
    for (let i = 0; i < Math.min(count, width - x); i++) values[to + i] = packedValue(file, start, i % period, depth);
    x += count;
  };
  for (let at = header.pixelOffset; row < height; ) {
    need(file, at + 2);
    const count = file[at++];
    const code = file[at++];
    if (count > 0) put(count, at - 1, 8 / depth);
    else if (code === END_OF_BITMAP) break;
    else if (code === END_OF_LINE) [x, row] = [0, row + 1];
    else if (code === DELTA) {
      need(file, at + 2);
      x += file[at++];
      row += file[at++];
    } else {
      put(code, at, code);
      at += Math.ceil((code * depth) / 16) * 2;
    }
  }
  return values;
}

function lookUpColors(
  indices: Uint32Array,
  file: Buffer,
  { headerBytes, pixelOffset, depth }: Header,
): Omit<RgbaImage, "width" | "height"> {
  const palette = file.subarray(FILE_HEADER_BYTES + headerBytes, pixelOffset);
  const entryBytes = headerBytes === CORE_HEADER_BYTES ? 3 : 4;
  const rgba = new Uint8Array(indices.length * 4).fill(255);
  for (let i = 0; i < indices.length; i++) {
    const entry = indices[i] * entryBytes;
    if (entry + 3 > palette.length) throw new Error(`it uses colour ${indices[i]}, which its palette lacks`);
    for (let channel = 0; channel < 3; channel++) rgba[i * 4 + channel] = palette[entry + 2 - channel];
  }
  const colors = Array.from({ length: Math.min(palette.length / entryBytes, 1 << depth) }, (_, index) => {
    const [blue, green, red] = palette.subarray(index * entryBytes);
    return rgb565(red, green, blue);
  });
  return { rgba, palette: colors, indices: new Uint8Array(indices) };
}

/** The bits of red, green, blue and alpha in a pixel. */
function masksOf(file: Buffer, header: Header, values: Uint32Array): number[] {
  const [red, green, blue, alpha = 0] = declaredMasks(file, header);
  // Alpha's bits are only padding to some writers, which leave them zero.
  return [red, green, blue, values.some((value) => (value & alpha) !== 0) ? alpha : 0];
}

function declaredMasks(file: Buffer, { compression, depth, headerBytes }: Header): number[] {
  if (compression === BI_RGB) return depth === 16 ? [0x7c00, 0x03e0, 0x001f] : [0xff0000, 0xff00, 0xff, 0xff000000];
  const count = compression === BI_ALPHABITFIELDS || headerBytes >= V3_HEADER_BYTES ? 4 : 3;
  need(file, MASKS_OFFSET + count * 4);
  return Array.from({ length: count }, (_, channel) => file.readUInt32LE(MASKS_OFFSET + channel * 4));
}

function splitChannels(values: Uint32Array, masks: number[]): Uint8Array {
  const rgba = new Uint8Array(values.length * 4);
  masks.forEach((mask, channel) => {
    const absent = channel === 3 && mask === 0 ? 255 : 0;
    const headroom = Math.clz32(mask);
    const bits = Math.max(Math.clz32(mask & -mask) - headroom + 1, 1);
    for (let i = 0; i < values.length; i++) {
      let level = ((values[i] & mask) << headroom) >>> 24;
      // Repeating a short field's bits takes full scale to 255.
      for (let filled = bits; filled < 8; filled *= 2) level |= level >> filled;
      rgba[i * 4 + channel] = level | absent;
    }
  });
  return rgba;
}
