import type { Metadata, Sharp } from "sharp";
import { type Rgb565, rgb565 } from "../../../../core/pixels/color.ts";
import { animationsOf } from "../../../../core/sprites/atlas.ts";
import { messageOf } from "../../../board/errors.ts";
import { crc32 } from "../../../formats/crc32.ts";
import { loadSharp } from "../../installation/native-tools.ts";
import { type Artwork, checkImageSize, type RgbaImage } from "./rgba-image.ts";

const PNG_FIRST_CHUNK = 8;
const PNG_COLOR_TYPE_AT = 25;
const PNG_INDEXED = 3;
/** A chunk's length, name and checksum. */
const PNG_CHUNK_OVERHEAD = 12;

const GIF_FLAGS_AT = 10;
const GIF_TABLE_AT = 13;
const GIF_HAS_TABLE = 0x80;
/** Browsers show a frame with a shorter delay for 100 ms, and GIFs are made to suit them. */
const MIN_DELAY_MS = 20;
const DEFAULT_DELAY_MS = 100;

export async function decodePng(file: Buffer, withIndices: boolean): Promise<RgbaImage> {
  const { image } = await decode(file, "PNG");
  const table = withIndices && file[PNG_COLOR_TYPE_AT] === PNG_INDEXED ? findPngChunk(file, "PLTE") : undefined;
  if (!table) return image;
  // sharp gives only colours, so it gets a copy in which each entry's colour is its own index.
  const copy = Buffer.from(file);
  for (let at = table.start; at < table.end; at++) copy[at] = (at - table.start) / 3;
  copy.writeUInt32BE(crc32(copy.subarray(table.start - 4, table.end)), table.end);
  const indices = await open(copy).extractChannel(0).raw().toBuffer();
  return { ...image, palette: colorsOf(file.subarray(table.start, table.end)), indices };
}

/** Each frame as it shows, after whatever the ones before it left. */
export async function decodeGif(file: Buffer): Promise<Artwork> {
  const { image, metadata } = await decode(file, "GIF");
  const { pages: count = 1, delay = [], loop = 0 } = metadata;
  const frameMs = Array.from({ length: count }, (_, frame) =>
    delay[frame] >= MIN_DELAY_MS ? delay[frame] : DEFAULT_DELAY_MS,
  );
  const flags = file[GIF_FLAGS_AT];
  const tableBytes = flags & GIF_HAS_TABLE ? 3 * (2 << (flags & 7)) : 0;
  // Some writers say "for ever" with the highest count.
  const repeat = loop * count < 0xffff ? loop : 0;
  return {
    image: { ...image, palette: colorsOf(file.subarray(GIF_TABLE_AT, GIF_TABLE_AT + tableBytes)) },
    count,
    animations: animationsOf(frameMs, [{ name: "all", from: 0, to: count - 1, repeat }]),
  };
}

function open(file: Buffer, animated: boolean = false): Sharp {
  return loadSharp()(file, { animated, ignoreIcc: true, limitInputPixels: false, failOn: "error" });
}

async function decode(file: Buffer, format: "PNG" | "GIF"): Promise<{ image: RgbaImage; metadata: Metadata }> {
  const explainDamage = (error: unknown): never => {
    const [cause] = messageOf(error).split("\n");
    throw new Error(`the ${format} is damaged (${cause.replace(/[:\s]+$/, "")}). Save it again`);
  };
  const picture = open(file, format === "GIF");
  const metadata = await picture.metadata().catch(explainDamage);
  const { width, height, pageHeight = height } = metadata;
  checkImageSize(width, pageHeight, height / pageHeight);
  const rgba = await picture.toColourspace("srgb").ensureAlpha().raw().toBuffer().catch(explainDamage);
  return { image: { width, height, rgba }, metadata };
}

function findPngChunk(file: Buffer, name: string): { start: number; end: number } | undefined {
  for (let at = PNG_FIRST_CHUNK; at + PNG_CHUNK_OVERHEAD <= file.length; ) {
    const length = file.readUInt32BE(at);
    if (file.toString("latin1", at + 4, at + 8) === name) return { start: at + 8, end: at + 8 + length };
    at += length + PNG_CHUNK_OVERHEAD;
  }
  return undefined;
}

function colorsOf(rgb: Buffer): Rgb565[] {
  return Array.from({ length: rgb.length / 3 }, (_, i) => rgb565(rgb[i * 3], rgb[i * 3 + 1], rgb[i * 3 + 2]));
}
