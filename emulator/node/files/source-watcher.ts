import { type FSWatcher, statSync, watch } from "node:fs";
import { dirname, join } from "node:path";

/** An editor's save is a burst of events; this much quiet ends it. */
const SETTLE_MS = 15;

/**
 * Tells when any of a set of files is saved. It watches their folders, since many editors save by replacing the file,
 * which a watch on the file itself would lose.
 */
export class SourceWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private paths = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  /** Replaces what is watched. A folder among these absolute paths stands for each file directly in it. */
  watch(paths: Iterable<string>): void {
    this.paths = new Set(paths);
    const folders = new Set([...this.paths].map((path) => (isFolder(path) ? path : dirname(path))));
    for (const folder of this.watchers.keys()) if (!folders.has(folder)) this.forget(folder);
    for (const folder of folders) if (!this.watchers.has(folder) && isFolder(folder)) this.follow(folder);
  }

  close(): void {
    this.watch([]);
    clearTimeout(this.timer);
  }

  private follow(folder: string): void {
    const watcher = watch(folder, (_, name) => {
      // A watch does not outlive its folder, even if another takes its name.
      if (!isFolder(folder)) this.forget(folder);
      if (name && !this.paths.has(folder) && !this.paths.has(join(folder, name))) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(this.onChange, SETTLE_MS);
    });
    this.watchers.set(
      folder,
      watcher.on("error", () => this.forget(folder)),
    );
  }

  private forget(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
