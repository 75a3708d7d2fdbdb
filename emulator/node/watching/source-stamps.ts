import { readdirSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MAX_CARD_FILES } from "../../board/card.ts";
import { belongsToGame } from "../../formats/folder-entries.ts";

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

  /** Gives the sources that the work turned out to have. For those that are new, only their dates can tell. */
  settle(sources: Iterable<Source>): void {
    const wanted = new Set(sources);
    for (const source of this.stamps.keys()) if (!wanted.has(source)) this.stamps.delete(source);
    for (const source of [...wanted].filter((other) => !this.stamps.has(other))) {
      const files = this.list(source);
      const isNew = ([, stats]: [string, Stats]): boolean =>
        stats.isFile() && stats.ctimeMs > this.startMs - CLOCK_SLACK_MS && stats.ctimeMs <= Date.now() + 1;
      this.stamps.set(source, files.some(isNew) ? undefined : stampOf(files));
    }
  }

  /** Takes a source as it is now. */
  accept(source: Source): void {
    this.stamps.set(source, stampOf(this.list(source)));
  }

  private list(source: Source): [string, Stats][] {
    const shallow = shallowFolderOf(source);
    const found: [string, Stats][] = [];
    const paths = [shallow ?? source];
    for (const path of paths) {
      const stats = attempt(() => statSync(path));
      if (!stats) continue;
      found.push([path, stats]);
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
