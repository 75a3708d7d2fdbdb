// Writes Aseprite files, from the format's own document.
import { deflateSync } from "node:zlib";

const words = (...values: number[]) => Buffer.from(Int16Array.from(values).buffer);
const dwords = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer);
const bytes = (...values: number[]) => Buffer.from(values);
const zeros = (count: number) => Buffer.alloc(count);
const text = (value: string) => Buffer.concat([words(Buffer.byteLength(value)), Buffer.from(value)]);

export function chunk(type: number, ...parts: Buffer[]) {
  const body = Buffer.concat(parts);
  return Buffer.concat([dwords(body.length + 6), words(type), body]);
}

export function layer(
  name: string,
  { flags = 1, type = 0, level = 0, mode = 0, opacity = 255, extra = zeros(0) } = {},
) {
  return chunk(0x2004, words(flags, type, level, 0, 0, mode), bytes(opacity, 0, 0, 0), text(name), extra);
}

function celStart(layerIndex: number, type: number, { x = 0, y = 0, opacity = 255, z = 0 }) {
  return Buffer.concat([words(layerIndex, x, y), bytes(opacity), words(type, z), zeros(5)]);
}

/** `values` are the bytes of the pixels, in the sprite's own depth. */
export function cel(layerIndex: number, width: number, height: number, values: ArrayLike<number>, options = {}) {
  return chunk(0x2005, celStart(layerIndex, 2, options), words(width, height), deflateSync(Uint8Array.from(values)));
}

export function linkedCel(layerIndex: number, frame: number, options = {}) {
  return chunk(0x2005, celStart(layerIndex, 1, options), words(frame));
}

export function tilemapCel(layerIndex: number, columns: number, rows: number, tiles: number[]) {
  const masks = dwords(0x1fffffff, 0x80000000, 0x40000000, 0x20000000);
  return chunk(
    0x2005,
    celStart(layerIndex, 3, {}),
    words(columns, rows, 32),
    masks,
    zeros(10),
    deflateSync(dwords(...tiles)),
  );
}

export function tileset(count: number, width: number, height: number, values: number[]) {
  const packed = deflateSync(bytes(...values));
  return chunk(
    0x2023,
    dwords(0, 6, count),
    words(width, height, 1),
    zeros(14),
    text(""),
    dwords(packed.length),
    packed,
  );
}

/** Colours are 0xRRGGBB. */
export function palette(colors: number[]) {
  const entries = colors.map((color) => bytes(0, 0, color >> 16, color >> 8, color, 255));
  return chunk(0x2019, dwords(colors.length, 0, colors.length - 1), zeros(8), ...entries);
}

/** The palette in its first form, of black alone. */
export const oldPalette = () => chunk(0x0004, words(1), bytes(0, 1, 0, 0, 0));

export function tags(list: [name: string, from: number, to: number, direction?: number, repeat?: number][]) {
  const entries = list.map(([name, from, to, direction = 0, repeat = 0]) =>
    Buffer.concat([words(from, to), bytes(direction), words(repeat), zeros(10), text(name)]),
  );
  return chunk(0x2018, words(list.length), zeros(8), ...entries);
}

export function slice(name: string, x: number, y: number, width: number, height: number) {
  return chunk(0x2022, dwords(1, 0, 0), text(name), dwords(0, x, y, width, height));
}

/** With `oldCounts`, a frame gives its number of chunks only in the field that old versions used. */
export function aseprite(
  { width, height, depth = 8, flags = 1, transparent = 0, oldCounts = false },
  frames: [durationMs: number, ...chunks: Buffer[]][],
) {
  const body = frames.map(([durationMs, ...chunks]) => {
    const contents = Buffer.concat(chunks);
    const counts = [words(0xf1fa, chunks.length, durationMs, 0), dwords(oldCounts ? 0 : chunks.length)];
    return Buffer.concat([dwords(contents.length + 16), ...counts, contents]);
  });
  const fields = [words(0xa5e0, frames.length, width, height, depth), dwords(flags), words(100), zeros(8)];
  const rest = Buffer.concat([...fields, bytes(transparent, 0, 0, 0, 0, 0, 1, 1), zeros(92), ...body]);
  return Buffer.concat([dwords(rest.length + 4), rest]);
}
