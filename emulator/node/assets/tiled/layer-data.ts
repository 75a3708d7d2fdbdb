import { gunzipSync, inflateSync } from "node:zlib";
import { Decompress } from "fzstd";
import { messageOf } from "../../../board/errors.ts";
import type { FlatLayer } from "./layers.ts";

const BYTES_PER_CELL = 4;
const [SPACE, COMMA, ZERO] = [" ", ",", "0"].map((character) => character.charCodeAt(0));
const ZSTD_DESCRIPTOR_AT = 4;
const ZSTD_SINGLE_SEGMENT = 0x20;
/** The window descriptor for 128 MiB, the most that Zstandard's own decoder accepts. */
const ZSTD_MAX_WINDOW = 17 << 3;

/** Each throws a RangeError rather than unpack more than it may. */
const UNPACKERS: Record<string, (bytes: Buffer, limit: { maxOutputLength: number }) => Buffer> = {
  zlib: inflateSync,
  gzip: gunzipSync,
  zstd: unzstd,
};

/** The global tile ids in a layer's data or in one of its chunks, flip bits included, row by row. */
export function decodeLayerData(layer: FlatLayer, data: FlatLayer["data"], cellCount: number): Uint32Array {
  try {
    const ids = decode({ ...layer, data }, cellCount);
    if (ids.length !== cellCount) throw new Error(`has ${ids.length} tiles, but the map has ${cellCount} cells`);
    return ids;
  } catch (error) {
    throw new Error(`layer "${layer.name}" ${messageOf(error)}`);
  }
}

function decode({ data, encoding, compression }: FlatLayer, cellCount: number): Uint32Array {
  if (typeof data !== "string") {
    if (!data.every(isId)) throw new Error("has a tile that is not a whole number from 0");
    return Uint32Array.from(data);
  }
  if (encoding === "csv") return parseCsv(data, cellCount);
  if (encoding !== "base64") throw new Error(`has the unknown encoding ${JSON.stringify(encoding)}`);
  const bytes = decompress(Buffer.from(data, "base64"), compression, cellCount * BYTES_PER_CELL);
  return new Uint32Array(new Uint8Array(bytes).buffer, 0, Math.floor(bytes.length / BYTES_PER_CELL));
}

function isId(value: unknown): value is number {
  return typeof value === "number" && value === value >>> 0;
}

/** Scans rather than splits, since a large map's millions of strings would take a gigabyte. */
function parseCsv(text: string, cellCount: number): Uint32Array {
  const ids = new Uint32Array(cellCount);
  let count = 0;
  let id: number | undefined;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : SPACE;
    if (code >= ZERO && code <= ZERO + 9) {
      id = (id ?? 0) * 10 + code - ZERO;
    } else if (code > SPACE && code !== COMMA) {
      throw new Error(`has ${JSON.stringify(text[at])} at tile ${count + 1}, where only digits and commas belong`);
    } else if (id !== undefined) {
      if (!isId(id)) throw new Error(`has a number too large for a tile, ${id}`);
      if (count === cellCount) throw new Error(`has more tiles than the map's ${cellCount} cells`);
      ids[count++] = id;
      id = undefined;
    }
  }
  return ids.subarray(0, count);
}

function decompress(bytes: Buffer, compression: string, maxOutputLength: number): Buffer {
  if (compression === "") return bytes;
  if (!Object.hasOwn(UNPACKERS, compression)) {
    throw new Error(`uses ${compression} compression. In Map Properties, set Tile Layer Format to CSV`);
  }
  try {
    return UNPACKERS[compression](bytes, { maxOutputLength });
  } catch (error) {
    throw new Error(error instanceof RangeError ? "unpacks to more tiles than the map has" : "has damaged data");
  }
}

function unzstd(bytes: Buffer, { maxOutputLength }: { maxOutputLength: number }): Buffer {
  // fzstd sets aside, and goes through at every block, as much memory as the header asks for: the content's size if it
  // is one segment, and otherwise a window's.
  const [descriptor, window] = bytes.subarray(ZSTD_DESCRIPTOR_AT);
  const givesLongSize = descriptor >> 6 >= 2;
  const asksTooMuch =
    descriptor & ZSTD_SINGLE_SEGMENT
      ? givesLongSize && bytes.readUInt32LE(ZSTD_DESCRIPTOR_AT + 1) > maxOutputLength
      : window > ZSTD_MAX_WINDOW;
  if (asksTooMuch) throw new RangeError();
  const parts: Uint8Array[] = [];
  let length = 0;
  new Decompress((part) => {
    parts.push(part);
    length += part.length;
    if (length > maxOutputLength) throw new RangeError();
  }).push(bytes, true);
  return Buffer.concat(parts);
}
