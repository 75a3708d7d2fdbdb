import bdfparser from "bdfparser";
import type { BitmapFont, BitmapGlyph } from "./bitmap-font.ts";

/** A font in Adobe's Glyph Bitmap Distribution Format. Its codes are taken for Unicode's. */
export async function decodeBdf(text: string, keeps: (code: number) => boolean = () => true): Promise<BitmapFont> {
  const { headers, props, glyphs } = await new bdfparser.Font().load_filelines(tidyLines(text, keeps));
  const shapes = [...glyphs].map(([code, fields]): [number, BitmapGlyph] => {
    const [, , width, height, xOffset, bottom, , , advance] = fields;
    const rows = fields[16];
    if (rows.length < height || rows.some((row) => !/^[\da-f]+$/i.test(row))) {
      throw new Error(`the bitmap of glyph ${fields[0]} is not ${height} rows of hexadecimal digits`);
    }
    const hasDot = (x: number, y: number): boolean => (Number.parseInt(rows[y][x >> 2], 16) & (8 >> (x & 3))) !== 0;
    const xAdvance = advance ?? headers?.dwx0 ?? width + xOffset;
    return [code, { width, height, xAdvance, xOffset, yOffset: 1 - height - bottom, hasDot }];
  });
  return {
    glyphs: new Map(shapes),
    lineHeight: Number(props.font_ascent) + Number(props.font_descent) || Number(headers?.fbby),
  };
}

/** bdfparser wants single spaces, and prints to the console if properties are absent or the glyphs are miscounted. */
async function* tidyLines(text: string, keeps: (code: number) => boolean): AsyncIterableIterator<string> {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim().replace(/\s+/g, " "));
  const end = lines.indexOf("ENDFONT");
  if (end < 0) throw new Error("it is cut short, with no ENDFONT");
  const [header, ...blocks] = lines
    .slice(0, end)
    .filter((line) => line !== "" && !/^(CHARS|COMMENT|ENDPROPERTIES|VVECTOR)\b/.test(line))
    .join("\n")
    .split(/\nSTARTCHAR\b ?/);
  // A glyph with the code -1 stands for no character.
  const byCode = new Map(blocks.map((block) => [Number(/^ENCODING (\d+)/m.exec(block)?.[1] ?? -1), block]));
  for (const code of byCode.keys()) if (code < 0 || !keeps(code)) byCode.delete(code);
  if (byCode.size === 0) throw new Error("it has no characters, or none of those asked for");
  yield* header.split("\n");
  if (!/^STARTPROPERTIES /m.test(header)) yield "STARTPROPERTIES 0";
  yield* ["ENDPROPERTIES", `CHARS ${byCode.size}`];
  for (const [code, block] of byCode) {
    if (!/\nBBX( -?\d+){4}\n.*\nENDCHAR$/s.test(block) || block.split(/^(?:ENCODING|ENDCHAR)/m).length !== 3)
      throw new Error(`the glyph for code ${code} is damaged: it needs one BBX, BITMAP and ENDCHAR`);
    yield* [`STARTCHAR ${code}`, ...block.split("\n").slice(1)];
  }
  yield "ENDFONT";
}
