import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../board/errors.ts";
import type { ScenarioResult } from "../../snapshot/results.ts";
import { SourceWatcher } from "../source-watcher.ts";
import type { Search } from "./find-scenarios.ts";
import { ScenarioFile } from "./scenario-file.ts";
import { log } from "./test-log.ts";

export interface WatchHost {
  search(): Search;
  run(files: ScenarioFile[]): Promise<ScenarioResult[]>;
  /** Receives the latest result of every scenario, whether or not it has just run. */
  conclude(results: ScenarioResult[]): void;
}

interface Known {
  result: ScenarioResult;
  sources: string[];
  /** The state of its sources that the result is true of. */
  stamp?: string;
}

/** Runs the scenarios, then each again whenever something that it depends on is saved. It never returns. */
export async function watchScenarios(host: WatchHost): Promise<never> {
  const known = new Map<string, Known>();
  let search = host.search();
  let wake = (): void => {};
  const watcher = new SourceWatcher(() => wake());
  for (;;) {
    const ran = await runStale(host, search, known);
    const sources = new Set([...known.values()].flatMap(({ sources }) => sources));
    watcher.watch([...search.folders, ...[...sources].flatMap((source) => [source, ...foldersUnder(source)])]);
    if (ran) log("\nWatching for changes. Ctrl-C ends.");
    else await new Promise<void>((resolve) => (wake = resolve));
    try {
      search = host.search();
    } catch (error) {
      if (search.scenarios.length > 0) log(`error: ${messageOf(error)}`, "red", process.stderr);
      search = { ...search, scenarios: [] };
    }
  }
}

async function runStale(host: WatchHost, { scenarios }: Search, known: Map<string, Known>): Promise<boolean> {
  const present = new Set(scenarios);
  for (const [path, { stamp, sources }] of known) {
    if (!present.has(path) || stamp !== stampOf(sources)) known.delete(path);
  }
  const files = scenarios.filter((path) => !known.has(path)).map((path) => new ScenarioFile(path));
  if (files.length === 0) return false;

  const startMs = Date.now();
  for (const [index, result] of (await host.run(files)).entries()) {
    const sources = [...files[index].sources];
    // The cure for a scenario that cannot run may be a file that does not exist yet.
    const folders = result.unusable ? sources.map((source) => dirname(source)) : [];
    known.set(files[index].path, { result, sources: [...new Set([...sources, ...folders])] });
  }
  host.conclude(scenarios.flatMap((path) => known.get(path)?.result ?? []));
  // Stamping comes last, so that what the run itself wrote does not start another.
  for (const entry of known.values()) {
    entry.stamp = entry.sources.some((source) => wasSavedSince(source, startMs)) ? undefined : stampOf(entry.sources);
  }
  return true;
}

function wasSavedSince(path: string, startMs: number): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.ctimeMs > startMs && stats.ctimeMs <= Date.now();
}

function stampOf(paths: string[]): string {
  return paths
    .flatMap((path) => [path, ...foldersUnder(path)].flatMap((each) => [each, ...entriesOf(each)]))
    .map((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? `${path} ${stats.size} ${stats.ctimeMs}` : "";
    })
    .join("\n");
}

function foldersUnder(path: string): string[] {
  return entriesOf(path, "folders").flatMap((folder) => [folder, ...foldersUnder(folder)]);
}

/** Nothing, if the path is a file or has gone. */
function entriesOf(path: string, only?: "folders"): string[] {
  try {
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => !/^\.|^node_modules$/.test(entry.name) && (!only || entry.isDirectory()))
      .map((entry) => join(path, entry.name));
  } catch {
    return [];
  }
}
