import { readdirSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MAX_CARD_FILES } from "../../board/card.ts";
import { belongsToGame } from "../../formats/folder-entries.ts";
import { isInside, withAncestors } from "../files/paths.ts";

/** No more is looked at than a game may hold, which also ends the loops that links can make. */
const MAX_NAMES = 2 * MAX_CARD_FILES;
/** A file system dates by a coarser clock than ours. */
export const CLOCK_SLACK_MS: number = 10;

/** An absolute path, which need not exist. A folder stands for all that is under it, at any depth. */
export type Source = string;

/** The source that stands only for what is directly in a folder. */
export function directlyIn(folder: string): Source {
  return join(folder, "*");
}

/** The folder of a source that `directlyIn` made. */
export function shallowFolderOf(source: Source): string | undefined {
  return basename(source) === "*" ? dirname(source) : undefined;
}

/** Whether a name inside a watched folder matters. Tests and reports beside a game do not. */
export function isWatchedName(name: string): boolean {
  return belongsToGame(name) || name.startsWith(".gbmeta-");
}

/** The state of some sources when a piece of work began, to tell later whether its result still holds. */
export class SourceStamps {
  private readonly startMs = Date.now();
  /** Undefined for a source that changed while the work went on. */
  private readonly stamps = new Map<Source, string | undefined>();

  /** `outputs` are the files and folders that the work itself writes. */
  constructor(
    sources: Iterable<Source>,
    private readonly outputs: readonly string[] = [],
  ) {
    for (const source of sources) this.accept(source);
  }

  get sources(): Source[] {
    return [...this.stamps.keys()];
  }

  get hasChanged(): boolean {
    return [...this.stamps].some(([source, stamp]) => stamp !== stampOf(this.list(source)));
  }

  /**
   * Ends the work, with the sources that it turned out to have. One that has changed meanwhile stays changed even if it
   * changes back, as a build that comes and goes does, since the work may have seen either state.
   */
  settle(sources: Iterable<Source>): void {
    const wanted = new Set(sources);
    for (const source of this.stamps.keys()) if (!wanted.has(source)) this.stamps.delete(source);
    for (const source of wanted) {
      const files = this.list(source);
      const stamp = stampOf(files);
      const isSteady = this.stamps.has(source) ? this.stamps.get(source) === stamp : this.predatesWork(source, files);
      this.stamps.set(source, isSteady ? stamp : undefined);
    }
  }

  /** Takes a source as it is now. */
  accept(source: Source): void {
    this.stamps.set(source, stampOf(this.list(source)));
  }

  /** For a source with no earlier stamp, only dates can tell. What is deleted leaves its date on the folder above. */
  private predatesWork(source: Source, files: readonly [string, Stats][]): boolean {
    const above = (): Stats[] => withAncestors(source).flatMap((path) => attempt(() => statSync(path)) ?? []);
    const witnesses = files.length > 0 ? files.map(([, stats]) => stats) : above().slice(0, 1);
    return !witnesses.some(({ ctimeMs }) => ctimeMs > this.startMs - CLOCK_SLACK_MS && ctimeMs <= Date.now() + 1);
  }

  private list(source: Source): [string, Stats][] {
    const shallow = shallowFolderOf(source);
    const found: [string, Stats][] = [];
    const paths = [shallow ?? source];
    for (const path of paths) {
      const stats = attempt(() => statSync(path));
      if (!stats) continue;
      const leadsToOutput =
        stats.isDirectory() && path !== paths[0] && this.outputs.some((output) => isInside(output, path));
      if (!leadsToOutput) found.push([path, stats]);
      if (!stats.isDirectory() || (shallow && path !== shallow) || paths.length > MAX_NAMES) continue;
      const inner = (attempt(() => readdirSync(path)) ?? []).filter(isWatchedName).map((name) => join(path, name));
      for (const child of inner) if (!this.outputs.includes(child)) paths.push(child);
    }
    return found;
  }
}

export function stampOf(files: readonly [string, Stats][]): string {
  return files
    .map(([path, stats]) => (stats.isFile() ? `${path} ${stats.ino} ${stats.size} ${stats.ctimeMs}` : path))
    .join("\n");
}

/** Files come and go as they are looked at. */
function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
