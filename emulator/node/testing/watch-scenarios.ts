import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { ScenarioResult } from "../../snapshot/results.ts";
import { log, logError } from "../terminal/log.ts";
import type { Compiler } from "../watching/compiler.ts";
import { evidentSources } from "../watching/game-sources.ts";
import { CLOCK_SLACK_MS, directlyIn, type Source, SourceStamps } from "../watching/source-stamps.ts";
import { SourceWatcher } from "../watching/source-watcher.ts";
import type { FoundScenarios } from "./find-scenarios.ts";
import type { RunSettings } from "./run-scenarios.ts";
import { ScenarioFile } from "./scenario-file.ts";

export interface WatchHost {
  /** The absolute paths of the reports, which may lie in a game's folder and must not start another run. */
  outputs: string[];
  compiler?: Compiler;
  /** Runs the compiler, and reports its errors. Says whether there were none. */
  compile(): Promise<boolean>;
  search(): FoundScenarios;
  run(files: ScenarioFile[], onResult: RunSettings["onResult"]): Promise<unknown>;
  /** Receives the latest result of every scenario, whether or not it has just run. */
  conclude(results: ScenarioResult[]): void;
}

interface Known {
  result: ScenarioResult;
  /** The state of its sources that the result is true of. */
  stamps: SourceStamps;
}

/** Runs the scenarios, then each again whenever something that it depends on is saved. It never returns. */
export async function watchScenarios(host: WatchHost): Promise<never> {
  const known = new Map<string, Known>();
  let wake = (): void => {};
  const watcher = new SourceWatcher(() => wake());
  try {
    let watched: string | undefined;
    let compiles = true;
    for (let search = host.search(); ; search = searchAgain(host, search)) {
      const isEdited = host.compiler?.isStale;
      if (isEdited) {
        compiles = await host.compile();
        // Even a build that changes nothing ends in a verdict, in place of the last one's errors.
        known.clear();
        // Or the build would look as if it had been written during the run, and get a second one.
        await setTimeout(2 * CLOCK_SLACK_MS);
      }
      // After a run it looks again at once, for what was saved meanwhile.
      if ((compiles && (await runStale(host, search, known))) || isEdited) {
        log("\nWatching for changes. Ctrl-C ends.");
        watched = undefined;
        continue;
      }
      const sources = [
        ...search.folders.map(directlyIn),
        ...(host.compiler?.sources ?? []),
        ...[...known.values()].flatMap(({ stamps }) => stamps.sources),
      ];
      if (watched !== sources.join()) watcher.watch(sources);
      watched = sources.join();
      await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    watcher.close();
  }
}

/** A scenario that has gone may be about to come back, as in a rename or a change of branch. */
function searchAgain(host: WatchHost, last: FoundScenarios): FoundScenarios {
  try {
    return host.search();
  } catch (error) {
    if (last.scenarios.length > 0) logError(error);
    return { ...last, folders: [...last.folders, ...last.scenarios.map((path) => dirname(path))], scenarios: [] };
  }
}

async function runStale(host: WatchHost, { scenarios }: FoundScenarios, known: Map<string, Known>): Promise<boolean> {
  const present = new Set(scenarios);
  const gone = [...known.keys()].filter((path) => !present.has(path));
  for (const path of gone) known.delete(path);
  const files = scenarios
    .filter((path) => known.get(path)?.stamps.hasChanged ?? true)
    .map((path) => new ScenarioFile(path));
  // With no scenario left there is no verdict to give, least of all a green one.
  if (scenarios.length === 0 || files.length + gone.length === 0) return false;

  const begin = (file: ScenarioFile): SourceStamps =>
    new SourceStamps(known.get(file.path)?.stamps.sources ?? firstSources(file), host.outputs);
  const stampsByFile = new Map(files.map((file) => [file, begin(file)]));
  await host.run(files, (result, file) => {
    const stamps = stampsByFile.get(file) as SourceStamps;
    stamps.settle(file.sources);
    if (result.changes.length > 0) stamps.accept(file.baselines);
    known.set(file.path, { result, stamps });
  });
  host.conclude(scenarios.flatMap((path) => known.get(path)?.result ?? []));
  return true;
}

/** What can be stamped before a scenario's first run. The rest is judged by dates, which may cost a second run. */
function firstSources(file: ScenarioFile): Source[] {
  try {
    return [...evidentSources(file.read().game), ...file.sources];
  } catch {
    // The run will report it.
    return [...file.sources];
  }
}
