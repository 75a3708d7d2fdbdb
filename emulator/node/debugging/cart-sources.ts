import { eachMapping, originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { CartBundle } from "../../board/game-bundle.ts";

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
    if (this.code[offset] === ";") return undefined;
    const line = this.lineStarts.findLastIndex((start) => start <= offset);
    return this.placeAt(line + 1, offset - this.lineStarts[line]);
  }

  /** Visits the author's tokens in the order of the bundle, but for those that only close or part others. */
  forEachToken(visit: (offset: number, path: string, line: number) => void): void {
    const { code } = this;
    eachMapping(this.map, ({ source, generatedLine, generatedColumn, originalLine }) => {
      if (!originalLine || !isOwn(source)) return;
      let offset = this.lineStarts[generatedLine - 1] + generatedColumn;
      while (code[offset] === " ") offset++;
      if (!/[\n)\]},;]/.test(code[offset])) visit(offset, source, originalLine);
    });
  }
}

function isOwn(source: string | null): source is string {
  return source !== null && /\.[cm]?[jt]sx?$/i.test(source) && !/(^|\/)node_modules\/|^[\w-]{2,}:/.test(source);
}
