import type { GameBundle } from "../../board/game-bundle.ts";
import { LineCoverage } from "../../firmware/debug/line-coverage.ts";
import { symbolsOf } from "../../firmware/debug/symbols.ts";
import { sortedFiles } from "../../formats/coverage.ts";
import { flashMarks } from "../../snapshot/exploring/firmware-guide.ts";
import { CartSources } from "../debugging/cart-sources.ts";
import type { InstrumentedCart } from "./instrument-cart.ts";

export interface UnreachedFunction {
  name: string;
  file?: string;
  line?: number;
}

/** The author's functions of which nothing has run. Gives nothing for a game that has no symbols. */
export function findUnreached(
  bundle: GameBundle,
  instrumented: InstrumentedCart | undefined,
  reached: ReadonlySet<number>,
): UnreachedFunction[] | undefined {
  if (bundle.kind === "cart") {
    if (!bundle.sourceMap || !instrumented) return undefined;
    const sources = new CartSources({ code: bundle.code, sourceMap: bundle.sourceMap });
    return instrumented.functions.flatMap(({ name, offset, mark }) => {
      const place = name && !reached.has(mark) && sources.placeAtOffset(offset);
      return place ? { name, file: place.path, line: place.line } : [];
    });
  }
  const symbols = symbolsOf(bundle);
  if (!symbols?.hasNames || !bundle.symbols) return undefined;
  const marks = flashMarks(reached);
  // Without lines, nothing tells the author's functions from the libraries'.
  if (!symbols.hasLines) return symbols.functions.flatMap(({ name, start }) => (marks[start >> 1] ? [] : { name }));
  const coverage = new LineCoverage(symbols, bundle.symbols.sources).measure([marks]);
  return sortedFiles(coverage).flatMap(([file, { functions }]) =>
    [...functions]
      .flatMap(([name, { line, hasRun }]) => (hasRun ? [] : { name, file, line }))
      .sort((a, b) => a.line - b.line),
  );
}
