// The console's save file, little-endian: four check bytes, a 16-bit block count N, a 32-bit payload size,
// N flag bytes, N 32-bit values, and the payload. A blob's value is the offset there of its length and bytes.

export const SAVETYPE_INT = 0 as const;
export const SAVETYPE_BLOB = 1 as const;

const TAG_BYTES = 4;
const HEADER_BYTES = 10;
const BYTES_PER_BLOCK = 5;
const LENGTH_BYTES = 4;
const DEFINED = 0x80;
const TYPE_BITS = 0x07;

/** The blocks that are defined, by index. Blobs are in the order of the payload. */
export type SaveBlocks = Map<number, number | Uint8Array>;

/** `owner` is the name that the check bytes are the start of. */
export function encodeSave(owner: string, blocks: SaveBlocks, leastCount: number): Uint8Array {
  let count = leastCount;
  let payloadBytes = 0;
  for (const [index, value] of blocks) {
    count = Math.max(count, index + 1);
    if (typeof value !== "number") payloadBytes += LENGTH_BYTES + value.length;
  }
  const payload = HEADER_BYTES + count * BYTES_PER_BLOCK;
  const file = new Uint8Array(payload + payloadBytes);
  const view = new DataView(file.buffer);
  file.set(tagOf(owner));
  view.setUint16(4, count, true);
  view.setUint32(6, payloadBytes, true);
  let offset = 0;
  for (const [index, value] of blocks) {
    const isInt = typeof value === "number";
    file[HEADER_BYTES + index] = DEFINED | (isInt ? SAVETYPE_INT : SAVETYPE_BLOB);
    view.setInt32(HEADER_BYTES + count + index * 4, isInt ? value : offset, true);
    if (isInt) continue;
    view.setUint32(payload + offset, value.length, true);
    file.set(value, payload + offset + LENGTH_BYTES);
    offset += LENGTH_BYTES + value.length;
  }
  return file;
}

/** Throws the reason if the file is damaged or is not `owner`'s. With no owner, it may be anyone's. */
export function decodeSave(owner: string | undefined, file: Uint8Array): SaveBlocks {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const need = (bytes: number): void => {
    if (file.length < bytes) throw new Error(`it ends after ${file.length} bytes, where ${bytes} are needed`);
  };
  need(HEADER_BYTES);
  if (owner !== undefined) checkTag(owner, file);
  const count = view.getUint16(4, true);
  const payload = HEADER_BYTES + count * BYTES_PER_BLOCK;
  need(payload + view.getUint32(6, true));
  const blocks: SaveBlocks = new Map();
  const blobs: { index: number; start: number }[] = [];
  for (let index = 0; index < count; index++) {
    const flags = file[HEADER_BYTES + index];
    const value = view.getInt32(HEADER_BYTES + count + index * 4, true);
    if (!(flags & DEFINED)) continue;
    if ((flags & TYPE_BITS) === SAVETYPE_INT) blocks.set(index, value);
    else if ((flags & TYPE_BITS) === SAVETYPE_BLOB) blobs.push({ index, start: payload + (value >>> 0) });
    else throw new Error(`block ${index} is of no known type`);
  }
  let end = payload;
  for (const { index, start } of blobs.sort((a, b) => a.start - b.start)) {
    if (start < end) throw new Error(`block ${index} overlaps another`);
    need(start + LENGTH_BYTES);
    end = start + LENGTH_BYTES + view.getUint32(start, true);
    need(end);
    blocks.set(index, file.subarray(start + LENGTH_BYTES, end));
  }
  return blocks;
}

/** The card finds a folder in any letter case, so the check bytes match in any case too. */
function checkTag(owner: string, file: Uint8Array): void {
  const [found, expected] = [file.subarray(0, TAG_BYTES), tagOf(owner)].map((tag) =>
    JSON.stringify(new TextDecoder().decode(tag).replace(/\0+$/, "")),
  );
  if (found.toLowerCase() !== expected.toLowerCase()) {
    throw new Error(`it starts with ${found}, not ${expected}, so it is another game's or not a save`);
  }
}

function tagOf(owner: string): Uint8Array {
  return new TextEncoder().encode(owner).subarray(0, TAG_BYTES);
}
