import { basename, dirname, resolve } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { isInside, withAncestors } from "../files/paths.ts";
import { isWatchedName, type Source, shallowFolderOf } from "./source-stamps.ts";

/** An editor's save is a burst of events; this much quiet ends it. */
const SETTLE_MS = 15;

/**
 * Tells when some sources may have changed; their `SourceStamps` say whether they have. A watch dies with its folder,
 * even if another takes the name at once, as in a clean build. So each source is watched from further up, and the
 * watches are made anew whenever a name comes or goes.
 */
export class SourceWatcher {
  private watcher: FSWatcher | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onActivity: () => void) {}

  /** Replaces what is watched. Once it is ready it calls back, for whatever was saved in the meantime. */
  watch(sources: readonly Source[]): void {
    this.close();
    const shallow = new Set(sources.flatMap((source) => shallowFolderOf(source) ?? []));
    const deep = new Set(sources.filter((source) => !shallowFolderOf(source)));
    const onTheWay = new Set([...shallow, ...deep].flatMap(withAncestors));
    const isWanted = (path: string): boolean =>
      onTheWay.has(path) || (isWatchedName(basename(path)) && (shallow.has(dirname(path)) || isUnder(deep, path)));
    const roots = [...new Set([...shallow, ...deep].map(lastingFolderAbove))];
    const outermost = roots.filter((root) => !roots.some((other) => other !== root && isInside(root, other)));
    let isStale = false;
    const notice = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        if (isStale) this.watch(sources);
        this.onActivity();
      }, SETTLE_MS);
    };
    const options = {
      ignored: (path: string) => !isWanted(resolve(path)),
      ignoreInitial: true,
      ignorePermissionErrors: true,
    };
    // Only the raw events tell of a folder that is swapped for another of its name.
    const onRaw = (event: string, name: string | null, details: unknown): void => {
      const { watchedPath } = details as { watchedPath?: string };
      if (name && watchedPath && basename(watchedPath) !== name && !isWanted(resolve(watchedPath, name))) return;
      isStale ||= event === "rename";
      notice();
    };
    this.watcher = watch(outermost, options).on("raw", onRaw).on("all", notice).on("ready", notice).on("error", notice);
  }

  close(): void {
    void this.watcher?.close();
    clearTimeout(this.timer);
  }
}

function isUnder(folders: ReadonlySet<string>, path: string): boolean {
  return withAncestors(dirname(path)).some((folder) => folders.has(folder));
}

/** The nearest folder that also holds the working directory, which no build removes. */
function lastingFolderAbove(path: string): string {
  const ancestors = withAncestors(path);
  return ancestors.find((folder) => isInside(process.cwd(), folder)) ?? ancestors[ancestors.length - 1];
}
