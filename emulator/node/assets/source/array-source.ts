import { parse } from "node:path";
import type { SourceArray } from "./image-arrays.ts";

const MAX_VALUES_PER_LINE = 16;

export type SourceLanguage = "ts" | "cpp";

/** Source code that declares the array, and its constants, under names made from the picture's file name. */
export function formatArraySource(array: SourceArray, path: string, language: SourceLanguage): string {
  const { base, name: stem } = parse(path);
  const name = toIdentifier(stem);
  const bits = array.pixels.BYTES_PER_ELEMENT * 8;
  const constants = Object.entries(array.constants);
  // Only printable ASCII is sure not to end the comment.
  const title = `// ${base.replace(/[^ -~]/gu, "_")} as ${array.purpose}. Made by gbmeta convert.`;
  const lines =
    language === "ts"
      ? [
          ...constants.map(([suffix, value]) => `export const ${name}${suffix} = ${value};`),
          `export const ${name}Data = new Uint${bits}Array([`,
          formatValues(array),
          "]);",
        ]
      : [
          "#include <stdint.h>\n",
          ...constants.map(([suffix, value]) => `const uint16_t ${name}${suffix} = ${value};`),
          `const uint${bits}_t ${name}Data[] = {`,
          formatValues(array),
          "};",
        ];
  return `${[title, ...lines].join("\n")}\n`;
}

/** camelCase ASCII. Every name gets a suffix, so none can be a keyword. */
function toIdentifier(stem: string): string {
  const words =
    stem
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])/g) ?? [];
  return (/^[a-z]/i.test(words[0] ?? "") ? words : ["image", ...words])
    .map((word, place) => (place === 0 ? word[0].toLowerCase() : word[0].toUpperCase()) + word.slice(1).toLowerCase())
    .join("");
}

/** Each row of pixels starts a line. */
function formatValues({ header, pixels, valuesPerRow }: SourceArray): string {
  const digits = pixels.BYTES_PER_ELEMENT * 2;
  const lines = Object.entries(header).map(([meaning, value]) => `  ${value}, // ${meaning}`);
  const spellings: string[] = new Array(1 << (digits * 4));
  const spell = (value: number): string => (spellings[value] ??= `0x${value.toString(16).padStart(digits, "0")},`);
  for (let row = 0; row < pixels.length; row += valuesPerRow) {
    for (let start = row; start < row + valuesPerRow; start += MAX_VALUES_PER_LINE) {
      const values = pixels.subarray(start, Math.min(start + MAX_VALUES_PER_LINE, row + valuesPerRow));
      lines.push(`  ${Array.from(values, spell).join(" ")}`);
    }
  }
  return lines.join("\n");
}
