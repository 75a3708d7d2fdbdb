import { createHash } from "node:crypto";
import type { OnLoadResult } from "esbuild";
import type { Surface } from "../../../core/pixels/surface.ts";
import type { TileGrid } from "../../../core/tiles/tile-grid.ts";

/** Starts the name of a module that is an asset's bytes, which esbuild embeds. */
export const BYTES_PREFIX: string = "gbmeta-bytes:";

/** Past this, a cart's text matters more than how well it deflates. */
const MAX_SPELT_BYTES = 1 << 20;
/** The character before `A`. The low four bits of those from here on are a half byte. */
const FIRST_LETTER = 0x40;

/**
 * The module for an asset's bytes. Base64 hides their repeats from deflate, so a cart that is to be shipped spells each
 * half byte as a letter, which makes pixel art a quarter smaller in a page.
 */
export function bytesModule(bytes: Uint8Array, isShipped: boolean = false): OnLoadResult {
  if (!isShipped || bytes.length > MAX_SPELT_BYTES) return { contents: bytes, loader: "binary" };
  const letters = Buffer.alloc(bytes.length * 2).map(
    (_, at) => FIRST_LETTER | ((bytes[at >> 1] >> (at & 1 ? 0 : 4)) & 15),
  );
  const contents = `export default /* @__PURE__ */ ((letters) => {
    const bytes = new Uint8Array(letters.length / 2);
    for (let at = 0; at < bytes.length; at++) bytes[at] = (letters.charCodeAt(2 * at) << 4) | (letters.charCodeAt(2 * at + 1) & 15);
    return bytes;
  })("${letters}");`;
  return { contents };
}

/** Writes the JavaScript that stands for an imported file. Its expressions have "gbmeta" in scope as `gbmeta`. */
export class AssetCode {
  /** By module name, which is a hash, so that a tile set that several maps use is in the cart once. */
  readonly bytes = new Map<string, Uint8Array>();
  private readonly constants: string[] = [];

  /** A name for a value that several expressions share. */
  constant(expression: string): string {
    const name = `value_${this.constants.length}`;
    this.constants.push(`const ${name} = ${expression};`);
    return name;
  }

  /** An expression for a copy of this array. */
  array(values: Uint8Array | Uint16Array): string {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const hash = createHash("sha1").update(bytes).digest("hex").slice(0, 16);
    this.bytes.set(BYTES_PREFIX + hash, bytes);
    return `new Uint${values.BYTES_PER_ELEMENT * 8}Array(${identifier(hash)}.slice().buffer)`;
  }

  grid({ columns, rows, kinds, data }: TileGrid): string {
    return `new gbmeta.TileGrid(${JSON.stringify({ columns, rows, kinds })}, ${this.array(data)})`;
  }

  surface({ format, width, height, pixels, key, alpha }: Surface): string {
    const surface = `new gbmeta.Surface(${format}, ${width}, ${height}, ${this.array(pixels)})`;
    return `Object.assign(${surface}, { key: ${key}, alpha: ${alpha && this.array(alpha)} })`;
  }

  /** The whole module, given the expression for each name that it exports. */
  module(exports: Record<string, string>): string {
    const imports = [...this.bytes.keys()].map(
      (name) => `import ${identifier(name.slice(BYTES_PREFIX.length))} from "${name}";`,
    );
    const declarations = Object.entries(exports).map(
      ([name, expression], place) =>
        `const export_${place} = ${expression};\nexport { export_${place} as ${JSON.stringify(name)} };`,
    );
    return ['import * as gbmeta from "gbmeta";', ...imports, ...this.constants, ...declarations].join("\n");
  }
}

function identifier(hash: string): string {
  return `bytes_${hash}`;
}
