// ase-parser reads the chunks, but trusts the file: it unpacks without a bound, and loses its place at a layer's UUID or
// an old count of chunks. So it gets a copy that holds only the chunks that we use, each checked and in today's form.
import { inflateSync } from "node:zlib";
import Aseprite from "ase-parser";
import { checkImageSize } from "../pictures/rgba-image.ts";

const HEADER_BYTES = 128;
const FRAME_HEADER_BYTES = 16;
const FRAME_MAGIC = 0xf1fa;
const CHUNK_HEADER_BYTES = 6;
const UUID_BYTES = 16;
const MAX_UNPACKED_BYTES = 256 << 20;
const MAX_LAYERS = 1024;

const OLD_PALETTE = 0x0004;
const LAYER = 0x2004;
const CEL = 0x2005;
const TAGS = 0x2018;
const PALETTE = 0x2019;
const SLICE = 0x2022;
const TILESET = 0x2023;
const CHUNKS_USED = [OLD_PALETTE, LAYER, CEL, TAGS, PALETTE, SLICE, TILESET];

/** By a cel's type, where its compressed data starts in the chunk. */
const CEL_DATA_AT: Record<number, number | undefined> = { 2: 26, 3: 54 };

/** The header's flags. */
export const HAS_LAYER_OPACITY: number = 1;
export const HAS_GROUP_BLENDING: number = 2;
const HAS_UUIDS = 4;

export type AsepriteFile = Aseprite & {
  flags: number;
  /** Whether it shows that it was saved before Aseprite 1.3.5. Files name no version, but those wrote their palette twice. */
  isOld: boolean;
};

export function parseAseprite(file: Buffer): AsepriteFile {
  try {
    const [frames, width, height, depth] = [6, 8, 10, 12].map((at) => file.readUInt16LE(at));
    checkImageSize(width, height, frames);
    if (![8, 16, 32].includes(depth)) throw new RangeError();
    const copier = new Copier(file);
    const sprite = new Aseprite(copier.copy(frames), "");
    sprite.parse();
    const isOld = copier.typesSeen.has(OLD_PALETTE) && copier.typesSeen.has(PALETTE);
    return Object.assign(sprite, { flags: file.readUInt32LE(14), isOld });
  } catch (error) {
    // Ours are plain errors, with no code.
    if ((error as Error).constructor === Error && !("code" in (error as Error))) throw error;
    throw new Error("the Aseprite file is damaged or cut short. Save it again");
  }
}

class Copier {
  readonly typesSeen = new Set<number>();
  private unpackedBytes = 0;
  private layerCount = 0;

  constructor(private readonly file: Buffer) {}

  copy(frameCount: number): Buffer {
    const { file } = this;
    const parts = [file.subarray(0, HEADER_BYTES)];
    for (let frame = 0, at = HEADER_BYTES; frame < frameCount; frame++, at += file.readUInt32LE(at)) {
      if (file.readUInt16LE(at + 4) !== FRAME_MAGIC || file.readUInt32LE(at) < FRAME_HEADER_BYTES)
        throw new RangeError();
      const chunks = this.chunksOf(file.subarray(at, at + file.readUInt32LE(at))).flatMap((chunk) =>
        this.check(chunk, frame),
      );
      const header = Buffer.from(file.subarray(at, at + FRAME_HEADER_BYTES));
      header.writeUInt32LE(chunks.length, 12);
      // The oldest files give one duration, in their header.
      header.writeUInt16LE(header.readUInt16LE(8) || file.readUInt16LE(18), 8);
      parts.push(header, Buffer.concat(chunks));
    }
    return Buffer.concat(parts);
  }

  private chunksOf(frame: Buffer): Buffer[] {
    const chunks: Buffer[] = [];
    const count = frame.readUInt32LE(12) || frame.readUInt16LE(6);
    for (let at = FRAME_HEADER_BYTES; chunks.length < count; ) {
      const size = frame.readUInt32LE(at);
      if (size < CHUNK_HEADER_BYTES || at + size > frame.length) throw new RangeError();
      chunks.push(frame.subarray(at, at + size));
      at += size;
    }
    return chunks;
  }

  private check(chunk: Buffer, frame: number): Buffer[] {
    const type = chunk.readUInt16LE(4);
    if (!CHUNKS_USED.includes(type)) return [];
    this.typesSeen.add(type);
    if (frame > 0 && (type === PALETTE || type === OLD_PALETTE)) {
      if (this.file.readUInt16LE(12) !== 8) return [];
      throw new Error(
        `its palette changes in frame ${frame + 1}. Give it one palette, or change its colour mode to RGB`,
      );
    }
    if (type === CEL) this.checkPacked(chunk, CEL_DATA_AT[chunk.readUInt16LE(13)]);
    if (type === TILESET) this.checkTileset(chunk);
    if (type !== LAYER) return [chunk];
    if (++this.layerCount > MAX_LAYERS) throw new Error(`it has more than the limit of ${MAX_LAYERS} layers`);
    return [this.file.readUInt32LE(14) & HAS_UUIDS ? chunk.subarray(0, -UUID_BYTES) : chunk];
  }

  private checkTileset(chunk: Buffer): void {
    const flags = chunk.readUInt32LE(10);
    if (!(flags & 2)) throw new Error("one of its tile sets is in another file. Convert its tilemaps to plain layers");
    const afterName = 40 + chunk.readUInt16LE(38);
    this.checkPacked(chunk, afterName + (flags & 1 ? 8 : 0) + 4);
  }

  private checkPacked(chunk: Buffer, start: number | undefined): void {
    if (start === undefined) return;
    try {
      const maxOutputLength = MAX_UNPACKED_BYTES + 1 - this.unpackedBytes;
      this.unpackedBytes += inflateSync(chunk.subarray(start), { maxOutputLength }).length;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_BUFFER_TOO_LARGE") throw error;
      throw new Error(`its cels unpack to more than the limit of ${MAX_UNPACKED_BYTES >> 20} MiB`);
    }
  }
}
