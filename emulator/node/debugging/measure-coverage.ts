import type { CartBundle, FirmwareBundle, GameBundle } from "../../board/game-bundle.ts";
import type { Game, Machine } from "../../board/machine.ts";
import { loadByEval, openCart } from "../../cart/open-cart.ts";
import { LineCoverage } from "../../firmware/debug/line-coverage.ts";
import { symbolsOf } from "../../firmware/debug/symbols.ts";
import { type Coverage, fileOf } from "../../formats/coverage.ts";
import { openGame } from "../../playback/open-game.ts";
import type { CartProbes } from "../exploring/instrument-cart.ts";
import { CartSources } from "./cart-sources.ts";

export interface MeteredGame {
  readonly game: Game;
  /** What these machines of the game have run. It is left out if the game has no lines. */
  measure?(machines: readonly Machine[]): Coverage;
}

export async function openMetered(bundle: GameBundle): Promise<MeteredGame> {
  if (bundle.kind === "cart" && bundle.sourceMap) return meterCart(bundle, bundle.sourceMap);
  return { game: await openGame(bundle), measure: bundle.kind === "firmware" ? meterFirmware(bundle) : undefined };
}

function meterFirmware(bundle: FirmwareBundle): MeteredGame["measure"] {
  const symbols = symbolsOf(bundle);
  if (!symbols?.hasLines || !bundle.symbols) return undefined;
  const lines = new LineCoverage(symbols, bundle.symbols.sources);
  return (machines) => lines.measure(machines.flatMap(({ debug }) => (debug ? [debug.readReached()] : [])));
}

/** All machines of a cart set the same marks, so `measure` gives what has run since it was last called. */
async function meterCart(bundle: CartBundle, sourceMap: string): Promise<MeteredGame> {
  const { instrumentCart } = await import("../exploring/instrument-cart.ts");
  const { code, markCount, markOffsets, insertions, functions } = instrumentCart(bundle.code);
  const sources = new CartSources({ code: bundle.code, sourceMap });
  const marks = new Uint8Array(markCount);
  const probes = { marks, turns: Number.POSITIVE_INFINITY };
  const game = openCart({ ...bundle, code, sourceMap: sources.mapAfter(insertions) }, (source) => {
    const { value, url } = loadByEval(source);
    return { value: (value as (given: Omit<CartProbes, "runAway">) => unknown)(probes), url };
  });
  const marked = markOffsets.map((offset) => sources.placeAtOffset(offset));
  const defined = functions.map(({ offset }) => sources.placeAtOffset(offset));
  const measure = (): Coverage => {
    const coverage: Coverage = new Map();
    for (const [mark, place] of marked.entries()) {
      if (!place) continue;
      const { lines } = fileOf(coverage, place.path);
      lines.set(place.line, lines.get(place.line) || marks[mark] === 1);
    }
    for (const [index, { name, mark }] of functions.entries()) {
      const place = defined[index];
      if (!place) continue;
      const known = fileOf(coverage, place.path).functions;
      const unique = name && !known.has(name) ? name : `${name ?? "(anonymous)"}:${place.line}:${place.column + 1}`;
      known.set(unique, { line: place.line, hasRun: marks[mark] === 1 });
    }
    marks.fill(0);
    return coverage;
  };
  return { game, measure };
}
