import { type Dirent, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../board/errors.ts";
import type { ScenarioResult } from "../../snapshot/results.ts";
import { SourceWatcher } from "../files/source-watcher.ts";
import { log } from "../terminal/log.ts";
import type { Search } from "./find-scenarios.ts";
import { ScenarioFile } from "./scenario-file.ts";

export interface WatchHost {
  search(): Search;
  run(files: ScenarioFile[]): Promise<ScenarioResult[]>;
  /** Receives the latest result of every scenario, whether or not it has just run. */
  conclude(results: ScenarioResult[]): void;
}

interface Known {
  result: ScenarioResult;
  /** Files, and folders that stand for what is directly in them. */
  sources: string[];
  /** The state of its sources that the result is true of. */
  stamp?: string;
}

/** Runs the scenarios, then each again whenever something that it depends on is saved. It never returns. */
export async function watchScenarios(host: WatchHost): Promise<never> {
  const known = new Map<string, Known>();
  let wake = (): void => {};
  const watcher = new SourceWatcher(() => wake());
  try {
    for (let search = host.search(); ; search = searchAgain(host, search)) {
      const ran = await runStale(host, search, known);
      watcher.watch([...search.folders, ...[...known.values()].flatMap(({ sources }) => sources)]);
      // After a run it looks again at once, for what was saved meanwhile.
      if (ran) log("\nWatching for changes. Ctrl-C ends.");
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    watcher.close();
  }
}

/** A scenario that has gone may be about to come back, as in a rename or a change of branch. */
function searchAgain(host: WatchHost, last: Search): Search {
  try {
    return host.search();
  } catch (error) {
    if (last.scenarios.length > 0) log(`error: ${messageOf(error)}`, "red", process.stderr);
    return { ...last, folders: [...last.folders, ...last.scenarios.map((path) => dirname(path))], scenarios: [] };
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
    known.set(files[index].path, { result, sources: [...new Set([...sources.flatMap(withFoldersUnder), ...folders])] });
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

function stampOf(sources: string[]): string {
  return sources
    .flatMap((source) => [source, ...entriesOf(source).map(({ name }) => join(source, name))])
    .map((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? `${path} ${stats.size} ${stats.ctimeMs}` : path;
    })
    .join("\n");
}

function withFoldersUnder(path: string): string[] {
  const folders = entriesOf(path).filter((entry) => entry.isDirectory());
  return [path, ...folders.flatMap(({ name }) => withFoldersUnder(join(path, name)))];
}

/** Nothing, if the path is a file or has gone. */
function entriesOf(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true }).filter(({ name }) => !/^\.|^node_modules$/.test(name));
  } catch {
    return [];
  }
}
