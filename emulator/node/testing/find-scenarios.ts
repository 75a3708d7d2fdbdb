import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import { BASELINES_SUFFIX, baselineFolder, isScenarioPath, SCENARIO_SUFFIX } from "../../snapshot/scenario.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath, reportName } from "../files/paths.ts";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

/** Absolute paths, in an order that is the same on every system. */
export interface FoundScenarios {
  scenarios: string[];
  /** Folders of baselines with no scenario beside them. */
  orphans: string[];
  /** Every folder that was looked in. */
  folders: string[];
}

/** Finds the scenarios in these files and folders. Each must have at least one, so that a slip cannot pass. */
export function findScenarios(paths: readonly string[]): FoundScenarios {
  const searches = paths.map((path) => searchPath(resolve(path)));
  const merged = (key: keyof FoundScenarios): string[] => {
    const byRealPath = new Map(searches.flatMap((search) => search[key]).map((path) => [realPlace(path), path]));
    return [...byRealPath.values()].sort((a, b) => (reportName(a) < reportName(b) ? -1 : 1));
  };
  return { scenarios: merged("scenarios"), orphans: merged("orphans"), folders: merged("folders") };
}

/** Every `count`th scenario, so that slow neighbours are spread over the shards. */
export function takeShard(scenarios: string[], { index, count }: Shard): string[] {
  return scenarios.filter((_, position) => position % count === index - 1);
}

function searchPath(path: string): FoundScenarios {
  const search: FoundScenarios = { scenarios: [], orphans: [], folders: [] };
  if (attempt(path, () => statSync(path)).isDirectory()) searchFolder(path, search, new Set());
  else if (isScenarioPath(path)) search.scenarios.push(path);
  else throw new InputError(`${displayPath(path)} is not a scenario: its name must end in ${SCENARIO_SUFFIX}.`);
  if (search.scenarios.length > 0) return search;
  const orphans = search.orphans.map((orphan) => `\n${describeOrphan(orphan)}`).join("");
  throw new InputError(
    `No scenario found in ${path}. Write one, such as walk${SCENARIO_SUFFIX}: ` +
      `{ "game": "./cart.ts", "input": "10-40:right", "snapshots": [40] }${orphans}`,
  );
}

export function describeOrphan(folder: string): string {
  return `${reportName(folder)} has no scenario any more. Delete it if you do not need its baselines.`;
}

/** Follows links, but into each folder once. Skips hidden folders and packages. */
function searchFolder(folder: string, search: FoundScenarios, visited: Set<string>): void {
  const realFolder = realpathSync(folder);
  if (visited.has(realFolder)) return;
  visited.add(realFolder);
  search.folders.push(folder);
  const entries = attempt(folder, () => readdirSync(folder, { withFileTypes: true }))
    .map((entry) => ({ entry, path: join(folder, entry.name) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const owned = new Set<string>();
  const folders: string[] = [];
  for (const { entry, path } of entries) {
    // "._" files are what macOS adds to a zip or a FAT disk.
    if (entry.name === "node_modules" || entry.name.startsWith("._")) continue;
    if (isFolder(entry, path)) {
      if (!entry.name.startsWith(".")) folders.push(path);
    } else if (isScenarioPath(path)) {
      const baselines = baselineFolder(path);
      if (owned.has(baselines)) {
        throw new InputError(`Two scenarios would share ${displayPath(baselines)}. Rename one.`);
      }
      owned.add(baselines);
      search.scenarios.push(path);
    }
  }
  for (const path of folders.filter((path) => !owned.has(path))) {
    if (path.endsWith(BASELINES_SUFFIX)) search.orphans.push(path);
    else searchFolder(path, search, visited);
  }
}

function isFolder(entry: Dirent, path: string): boolean {
  try {
    return (entry.isSymbolicLink() ? statSync(path) : entry).isDirectory();
  } catch {
    return false;
  }
}

/** One name for a file that links give several. The file itself may be a link that leads nowhere. */
function realPlace(path: string): string {
  return join(realpathSync(dirname(path)), basename(path));
}

function attempt<Value>(path: string, look: () => Value): Value {
  try {
    return look();
  } catch (error) {
    throw fileError("look for scenarios in", path, error);
  }
}
