import { type Profiler, Session } from "node:inspector/promises";
import type { CartBundle, FirmwareBundle, GameBundle } from "../../board/game-bundle.ts";
import type { Machine } from "../../board/machine.ts";
import { CART_URL } from "../../cart/source-location.ts";
import { LineCoverage } from "../../firmware/debug/line-coverage.ts";
import { symbolsOf } from "../../firmware/debug/symbols.ts";
import { addCoverage, type Coverage, fileOf } from "../../formats/coverage.ts";
import { CartSources } from "./cart-sources.ts";

/** Gives what these machines have run, since the last call. Nothing, if the game has no lines to give. */
export type CoverageMeter = (machines: readonly Machine[]) => Promise<Coverage | undefined>;

let counting: Promise<Session> | undefined;

/** Call it before the game is opened: V8 counts only in code that it compiles afterwards. */
export async function coverageMeter(bundle: GameBundle): Promise<CoverageMeter> {
  return bundle.kind === "cart" ? cartMeter(bundle) : firmwareMeter(bundle);
}

function firmwareMeter(bundle: FirmwareBundle): CoverageMeter {
  const symbols = symbolsOf(bundle);
  const lines = symbols?.hasLines && bundle.symbols ? new LineCoverage(symbols, bundle.symbols.sources) : undefined;
  return async (machines) => {
    if (!lines) return undefined;
    const coverage: Coverage = new Map();
    for (const { debug } of machines) if (debug) addCoverage(coverage, lines.measure(debug.readReached()));
    return coverage;
  };
}

async function cartMeter({ code, sourceMap }: CartBundle): Promise<CoverageMeter> {
  if (!sourceMap) return async () => undefined;
  counting ??= startCounting();
  const session = await counting;
  const sources = new CartSources({ code, sourceMap });
  // Drops what another cart has run on this thread since its own counts were taken.
  await session.post("Profiler.takePreciseCoverage");
  return async () => {
    const { result } = await session.post("Profiler.takePreciseCoverage");
    const hasRun = ({ ranges }: Profiler.FunctionCoverage): boolean => ranges[0].count > 0;
    const coverage: Coverage = new Map();
    for (const { url, functions } of result) {
      if (url === CART_URL && functions.some(hasRun)) addCoverage(coverage, mapCounts(functions, code, sources));
    }
    return coverage;
  };
}

async function startCounting(): Promise<Session> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  return session;
}

/** A line has the count of its first token. Comments, types and closing brackets are no lines of code. */
function mapCounts(functions: readonly Profiler.FunctionCoverage[], code: string, sources: CartSources): Coverage {
  const counts = new Float64Array(code.length);
  const widestFirst = functions.flatMap(({ ranges }) => ranges).sort((a, b) => lengthOf(b) - lengthOf(a));
  for (const { startOffset, endOffset, count } of widestFirst) counts.fill(count, startOffset, endOffset);
  const coverage: Coverage = new Map();
  sources.forEachToken((offset, path, line) => {
    const { lines } = fileOf(coverage, path);
    if (!lines.has(line) && !/[\s)\]},;]/.test(code[offset])) lines.set(line, counts[offset]);
  });
  for (const { functionName, ranges } of functions) {
    const place = sources.placeAtOffset(ranges[0].startOffset);
    // V8 makes up functions such as <instance_members_initializer>.
    if (!place || functionName.startsWith("<")) continue;
    const known = fileOf(coverage, place.path).functions;
    const isTaken = functionName === "" || known.has(functionName);
    const name = isTaken ? `${functionName || "(anonymous)"}:${place.line}:${place.column + 1}` : functionName;
    known.set(name, { line: place.line, count: ranges[0].count });
  }
  return coverage;
}

function lengthOf({ startOffset, endOffset }: Profiler.CoverageRange): number {
  return endOffset - startOffset;
}
