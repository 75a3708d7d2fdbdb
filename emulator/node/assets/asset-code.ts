import { createHash } from "node:crypto";
import type { Surface } from "../../../core/pixels/surface.ts";
import type { TileGrid } from "../../../core/tiles/tile-grid.ts";

/** Starts the name of a module that is an asset's bytes, which esbuild embeds. */
export const BYTES_PREFIX: string = "gbmeta-bytes:";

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
