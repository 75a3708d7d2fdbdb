import { type Profiler, Session } from "node:inspector/promises";
import type { CartBundle, FirmwareBundle, GameBundle } from "../../board/game-bundle.ts";
import type { Game, Machine } from "../../board/machine.ts";
import { CART_URL } from "../../cart/source-location.ts";
import { LineCoverage } from "../../firmware/debug/line-coverage.ts";
import { symbolsOf } from "../../firmware/debug/symbols.ts";
import { addCoverage, type Coverage, fileOf } from "../../formats/coverage.ts";
import { CartSources } from "./cart-sources.ts";

/** Has `play` play the game, and adds what that ran to its result, if the game has lines. */
export type CoverageMeter = <Result>(
  game: Game,
  play: (game: Game) => Result,
) => Promise<Result & { coverage?: Coverage }>;

let counting: Promise<Session> | undefined;

/** Call it before the game is opened: V8 counts only in code that it compiles afterwards. */
export async function coverageMeter(bundle: GameBundle): Promise<CoverageMeter | undefined> {
  return bundle.kind === "cart" ? cartMeter(bundle) : firmwareMeter(bundle);
}

function firmwareMeter(bundle: FirmwareBundle): CoverageMeter | undefined {
  const symbols = symbolsOf(bundle);
  if (!symbols?.hasLines || !bundle.symbols) return undefined;
  const lines = new LineCoverage(symbols, bundle.symbols.sources);
  return async (game, play) => {
    const machines: Machine[] = [];
    const result = play({ ...game, start: (options) => machines[machines.push(game.start(options)) - 1] });
    const reached = machines.flatMap(({ debug }) => (debug ? [debug.readReached()] : []));
    return { ...result, coverage: lines.measure(reached) };
  };
}

async function cartMeter({ code, sourceMap }: CartBundle): Promise<CoverageMeter | undefined> {
  if (!sourceMap) return undefined;
  counting ??= startCounting();
  const session = await counting;
  const sources = new CartSources({ code, sourceMap });
  const takeCounts = async (): Promise<Profiler.ScriptCoverage[]> =>
    (await session.post("Profiler.takePreciseCoverage")).result;
  const hasRun = ({ ranges }: Profiler.FunctionCoverage): boolean => ranges[0].count > 0;
  return async (game, play) => {
    // Taking the counts clears them, of whatever else this thread has run.
    await takeCounts();
    const result = play(game);
    const coverage: Coverage = new Map();
    for (const { url, functions } of await takeCounts()) {
      if (url === CART_URL && functions.some(hasRun)) addCoverage(coverage, mapCounts(functions, code, sources));
    }
    return { ...result, coverage };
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
    if (!lines.has(line)) lines.set(line, counts[offset]);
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
