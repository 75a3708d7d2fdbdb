import { createStore, delMany, promisifyRequest, type UseStore } from "idb-keyval";
import { type CardOverlay, foldPath } from "../../board/card.ts";
import type { CardWrites } from "../worker/protocol.ts";

/** Of each file. */
const VERSIONS_KEPT = 10;

/** A file as one stretch of play left it. */
export interface SaveVersion {
  path: string;
  /** Null for a file that is gone, undefined for one that is as the game came. */
  contents: Uint8Array | null | undefined;
  /** Names the stretch of play: it ends with a restart, a jump in time or the tab. */
  writer: string;
  savedAt: number;
}

const store: UseStore = createStore("gbmeta-saves", "versions");

/**
 * One game's saves in IndexedDB. Each stretch of play writes its own version of a file and the newest counts, so
 * another tab or a rewind can outdate a save but never destroy it. A write needs no read before it, and so is handed
 * to the browser at once: closing the tab does not lose it.
 */
export class GameSaves {
  private readonly otherTabs: BroadcastChannel;
  /** What the browser has not taken yet, or has refused. It still counts while the page is open. */
  private readonly unstored = new Map<string, SaveVersion>();
  private writer = "";
  private latestSavedAt = 0;
  private readonly told = new Set<string>();

  constructor(
    readonly key: string,
    private readonly onNotice: (notice: string) => void,
  ) {
    this.otherTabs = new BroadcastChannel(`gbmeta-saves ${key}`);
    this.otherTabs.onmessage = () =>
      this.tellOnce("This game has also saved in another tab. The newest save counts; the other stays under Saves.");
  }

  /** Each file's versions, newest first. */
  async readVersions(): Promise<SaveVersion[][]> {
    const unstored = [...this.unstored.values()];
    const range = IDBKeyRange.bound([this.key], [this.key, []]);
    const stored = await this.transact<SaveVersion[]>("readonly", (table) => table.getAll(range)).catch(() => []);
    const files = new Map<string, SaveVersion[]>();
    for (const version of [...unstored, ...stored].sort((one, other) => other.savedAt - one.savedAt)) {
      const versions = files.get(foldPath(version.path)) ?? [];
      if (versions.every(({ writer }) => writer !== version.writer)) versions.push(version);
      files.set(foldPath(version.path), versions);
      this.latestSavedAt = Math.max(this.latestSavedAt, version.savedAt);
    }
    return [...files.values()];
  }

  /** What to lay over the game's own files. */
  async readCard(): Promise<CardOverlay> {
    const files = await this.readVersions();
    const surplus = files.flatMap((versions) => versions.slice(VERSIONS_KEPT)).map((version) => this.keyOf(version));
    if (surplus.length > 0) delMany(surplus, store).catch(() => {});
    return new Map(files.flatMap(([{ path, contents }]) => (contents === undefined ? [] : [[path, contents]])));
  }

  /** `branched` starts a new stretch of play, which leaves the versions so far as they are. */
  async write(writes: CardWrites, branched: boolean): Promise<void> {
    if (branched) this.writer = crypto.getRandomValues(new Uint32Array(2)).join("-");
    // A clock that is set back must not make a new save look old.
    const savedAt = Math.max(Date.now(), this.latestSavedAt + 1);
    this.latestSavedAt = savedAt;
    for (const [path, contents] of writes) {
      const version = { path, contents, writer: this.writer, savedAt };
      this.unstored.set(this.keyOf(version).join(), version);
    }
    this.otherTabs.postMessage("saved");
    await this.flush().catch((error) =>
      this.tellOnce(
        `${explainRefusal(error)}, so this save lasts only until you leave. To keep it, export it under Saves.`,
      ),
    );
  }

  close(): void {
    this.otherTabs.close();
  }

  private async flush(): Promise<void> {
    const batch = [...this.unstored];
    await this.transact("readwrite", (table) => {
      for (const [, version] of batch) table.put(version, this.keyOf(version));
      table.transaction.commit();
      return table.transaction;
    });
    for (const [key, version] of batch) if (this.unstored.get(key) === version) this.unstored.delete(key);
  }

  // Being async, it turns the exception that a forbidden store throws into a rejection.
  private async transact<Result>(
    mode: IDBTransactionMode,
    work: (table: IDBObjectStore) => IDBRequest<Result> | IDBTransaction,
  ): Promise<Result> {
    return store(mode, (table) => promisifyRequest(work(table)));
  }

  private keyOf({ path, writer }: SaveVersion): string[] {
    return [this.key, foldPath(path), writer];
  }

  private tellOnce(notice: string): void {
    if (!this.told.has(notice)) this.onNotice(notice);
    this.told.add(notice);
  }
}

/** The start of a sentence on why IndexedDB did not take something. */
export function explainRefusal(error: unknown): string {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  return `The browser's storage is ${full ? "full" : "forbidden on this page"}`;
}
