import { decodedMap, decodedMappings, originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { CartBundle } from "../../board/game-bundle.ts";
import { countAtOrBefore } from "../../firmware/debug/sorted-search.ts";

/** esbuild's table of a module's exports, which it maps to that module's first line. */
const EXPORTS = /^var \w+ = \{\};\n__export\(.*?^\}\);\n(module\.exports = [^\n]*)?/gms;

/** A place in a cart's source. Lines count from 1, and columns from 0. */
export interface SourcePlace {
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

/** From places in a bundled cart to the files that its author wrote: not assets, packages or the bundler's helpers. */
export class CartSources {
  private readonly map: TraceMap;
  private readonly lineStarts: number[];
  private readonly code: string;

  constructor({ code, sourceMap }: Pick<CartBundle, "code"> & { sourceMap: string }) {
    this.code = code.replace(EXPORTS, (table) => ";".repeat(table.length));
    this.map = new TraceMap(sourceMap);
    this.lineStarts = [0, ...Array.from(code.matchAll(/\n/g), ({ index }) => index + 1)];
  }

  /** `line` counts from 1, and `column` from 0. */
  placeAt(line: number, column: number): SourcePlace | undefined {
    const { source, ...place } = originalPositionFor(this.map, { line, column });
    if (!isOwn(source) || place.line === null) return undefined;
    return { path: source, line: place.line, column: place.column };
  }

  placeAtOffset(offset: number): SourcePlace | undefined {
    if (offset < 0 || this.code[offset] === ";") return undefined;
    const { line, column } = this.positionOf(offset);
    return this.placeAt(line + 1, column);
  }

  /** The source map of the code with these texts put in, none of which has a line end. They come in order. */
  mapAfter(insertions: readonly { offset: number; text: string }[]): string {
    let next = 0;
    const mappings = decodedMappings(this.map).map((segments, line) => {
      const start = this.lineStarts[line];
      let added = 0;
      while (insertions[next]?.offset < start) next++;
      return segments.map(([column, ...place]) => {
        while (insertions[next]?.offset <= start + column) added += insertions[next++].text.length;
        return [column + added, ...place];
      });
    });
    return JSON.stringify({ ...decodedMap(this.map), mappings });
  }

  private positionOf(offset: number): { line: number; column: number } {
    const line = countAtOrBefore(this.lineStarts, offset, (start) => start) - 1;
    return { line, column: offset - this.lineStarts[line] };
  }
}

function isOwn(source: string | null): source is string {
  return source !== null && /\.[cm]?[jt]sx?$/i.test(source) && !/(^|\/)node_modules\/|^[\w-]{2,}:/.test(source);
}
