import { parse } from "node:path";
import { hex } from "../../../board/wording.ts";

const MAX_VALUES_PER_LINE = 16;

export type SourceLanguage = "ts" | "cpp";

/** Values laid out as one of the console's calls takes them. */
export interface SourceArray {
  /** What goes before the values, by name. */
  header?: Record<string, number>;
  values: Uint8Array | Uint16Array;
  /** Each row starts a line. */
  valuesPerRow?: number;
}

/** Source code that declares an asset, under names that start with one made from its file's. */
export class GeneratedSource {
  readonly name: string;
  /** How much of a console's flash the declarations take. */
  bytes = 0;
  private readonly lines: string[];

  constructor(
    path: string,
    purpose: string,
    readonly language: SourceLanguage,
  ) {
    const { base, name: stem } = parse(path);
    this.name = toIdentifier(stem);
    // Only printable ASCII is sure not to end the comment.
    this.lines = [`// ${base.replace(/[^ -~]/gu, "_")} as ${purpose}. Made by gbmeta convert.`];
    if (language === "cpp") this.add("#include <stdint.h>\n");
  }

  get text(): string {
    return `${this.lines.join("\n")}\n`;
  }

  add(code: string, bytes: number = 0): void {
    this.lines.push(code);
    this.bytes += bytes;
  }

  constant(suffix: string, value: number): void {
    this.add(`${this.language === "ts" ? "export const" : "const uint16_t"} ${this.name}${suffix} = ${value};`);
  }

  array(suffix: string, array: SourceArray): void {
    const { BYTES_PER_ELEMENT, length } = array.values;
    const [name, bits, values] = [this.name + suffix, BYTES_PER_ELEMENT * 8, formatValues(array)];
    this.add(
      this.language === "ts"
        ? `export const ${name} = new Uint${bits}Array([\n${values}\n]);`
        : `const uint${bits}_t ${name}[] = {\n${values}\n};`,
      (length + Object.keys(array.header ?? {}).length) * BYTES_PER_ELEMENT,
    );
  }
}

/** camelCase ASCII. Every name gets a suffix, so none can be a keyword. */
function toIdentifier(stem: string): string {
  const words = toPascalCase(stem);
  const name = /^[A-Z]/.test(words) ? words : `Image${words}`;
  return name[0].toLowerCase() + name.slice(1);
}

export function toPascalCase(text: string): string {
  const words =
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])/g) ?? [];
  return words.map((word) => word[0].toUpperCase() + word.slice(1).toLowerCase()).join("");
}

function formatValues({ header = {}, values, valuesPerRow = values.length }: SourceArray): string {
  const digits = values.BYTES_PER_ELEMENT * 2;
  const lines = Object.entries(header).map(([meaning, value]) => `  ${value}, // ${meaning}`);
  const spellings: string[] = new Array(1 << (digits * 4));
  const spell = (value: number): string => (spellings[value] ??= `${hex(value, digits)},`);
  for (let row = 0; row < values.length; row += valuesPerRow) {
    for (let start = row; start < row + valuesPerRow; start += MAX_VALUES_PER_LINE) {
      const line = values.subarray(start, Math.min(start + MAX_VALUES_PER_LINE, row + valuesPerRow));
      lines.push(`  ${Array.from(line, spell).join(" ")}`);
    }
  }
  return lines.join("\n");
}
