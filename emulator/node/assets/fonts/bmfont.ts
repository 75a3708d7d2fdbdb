// AngelCode's BMFont: a description as text, XML or binary, and pictures that hold the glyphs.
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { counted } from "../../../board/wording.ts";
import { follow } from "../asset-file.ts";
import type { AssetContext } from "../asset-import.ts";
import { readImage } from "../pictures/read-image.ts";
import type { RgbaImage } from "../pictures/rgba-image.ts";
import type { BitmapFont, BitmapGlyph } from "./bitmap-font.ts";
import { type Lettering, letteringOf, SHADES_LOST } from "./lettering.ts";

const MAX_PAGES = 64;
/** In a packed font each glyph is in one channel: by its `chnl`, that byte of a pixel. */
const CHANNEL_BYTES: Record<number, number | undefined> = { 1: 2, 2: 1, 4: 0, 8: 3 };

/** A line of the text form, such as `char id=65 x=0`. The other forms are read into these. */
type Entry = [tag: string, fields: Record<string, string | number | undefined>];

export async function decodeBmFont(file: Buffer, path: string, { sources, warn }: AssetContext): Promise<BitmapFont> {
  const entries = file.toString("latin1", 0, 3) === "BMF" ? readBinary(file) : readText(new TextDecoder().decode(file));
  const all = (wanted: string): Entry[1][] => entries.filter(([tag]) => tag === wanted).map(([, fields]) => fields);
  const [common] = all("common");
  if (!common) throw new Error("it is neither a BDF font nor a BMFont in UTF-8. Save it as one of those");
  if (all("page").length > MAX_PAGES) throw new Error(`it has more than the limit of ${MAX_PAGES} pages`);
  const pages = new Map<number, RgbaImage & Lettering>();
  for (const { id, file } of all("page")) {
    const image = await readImage(follow(path, String(file), sources));
    pages.set(Number(id), { ...image, ...letteringOf(image) });
  }
  const isPacked = Number(common.packed) === 1;
  const glyphs = new Map<number, BitmapGlyph>();
  for (const fields of all("char")) {
    const read = (name: string): number => Number(fields[name] ?? 0);
    const [x, y, width, height, page] = [read("x"), read("y"), read("width"), read("height"), pages.get(read("page"))];
    if (!page || !(x >= 0 && y >= 0 && x + width <= page.width && y + height <= page.height)) {
      throw new Error(`the glyph for code ${fields.id} lies outside its picture. Export the two together`);
    }
    const channel = isPacked ? CHANNEL_BYTES[read("chnl")] : undefined;
    const hasDot = (u: number, v: number): boolean =>
      channel === undefined
        ? page.hasDot(x + u, y + v)
        : page.rgba[((y + v) * page.width + x + u) * 4 + channel] >= 128;
    const placing = {
      xAdvance: read("xadvance"),
      xOffset: read("xoffset"),
      yOffset: read("yoffset") + 1 - Number(common.base),
    };
    // The code -1 is a stand-in for missing characters.
    if (read("id") >= 0) glyphs.set(read("id"), { width, height, ...placing, hasDot });
  }
  if (!isPacked && [...pages.values()].some(({ hasShades }) => hasShades)) warn(SHADES_LOST);
  const kernings = all("kerning").length;
  if (kernings > 0) warn(`Its kerning, of ${counted(kernings, "pair")}, is lost: the library has none.`);
  return { glyphs, lineHeight: Number(common.lineHeight) };
}

function readText(text: string): Entry[] {
  if (text.trimStart().startsWith("<")) return entriesIn(parseXml(text.trim()).root as XmlElement);
  return text.split(/[\r\n]+/).map((line) => {
    const fields = [...line.matchAll(/\s(\w+)=(?:"([^"]*)"|(\S*))/g)].map(([, name, quoted, bare]) => [
      name,
      quoted ?? bare,
    ]);
    return [/\w+/.exec(line)?.[0] ?? "", Object.fromEntries(fields)];
  });
}

function entriesIn({ name, attributes, children }: XmlElement): Entry[] {
  return [[name, attributes], ...children.filter((child) => child instanceof XmlElement).flatMap(entriesIn)];
}

/** Version 3: after four bytes, blocks that each have a type and a size. */
function readBinary(file: Buffer): Entry[] {
  if (file[3] !== 3) throw new Error(`it is a binary BMFont of version ${file[3]}. Export it as text`);
  const entries: Entry[][] = [];
  try {
    for (let at = 4; at < file.length; at += 5 + file.readUInt32LE(at + 1)) {
      const size = file.readUInt32LE(at + 1);
      if (at + 5 + size > file.length) throw new RangeError();
      entries.push(BLOCK_READERS[file[at]]?.(file.subarray(at + 5, at + 5 + size)) ?? []);
    }
  } catch {
    throw new Error("it is damaged or cut short. Export it again");
  }
  return entries.flat();
}

const BLOCK_READERS: Record<number, ((block: Buffer) => Entry[]) | undefined> = {
  2: (block) => [
    ["common", { lineHeight: block.readUInt16LE(0), base: block.readUInt16LE(2), packed: block[10] & 0x81 && 1 }],
  ],
  3: (block) =>
    block
      .toString()
      .split("\0")
      .slice(0, -1)
      .map((file, id) => ["page", { id, file }]),
  4: (block) => Array.from({ length: block.length / 20 }, (_, place) => readBinaryChar(block.subarray(place * 20))),
  5: (block) => Array.from({ length: block.length / 10 }, () => ["kerning", {}]),
};

function readBinaryChar(record: Buffer): Entry {
  const [x, y, width, height, xoffset, yoffset, xadvance] = [4, 6, 8, 10, 12, 14, 16].map((at) =>
    record.readInt16LE(at),
  );
  const id = record.readInt32LE(0);
  return ["char", { id, x, y, width, height, xoffset, yoffset, xadvance, page: record[18], chnl: record[19] }];
}
