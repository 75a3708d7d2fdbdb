/**
 * Every game's saves in IndexedDB. Each stretch of play writes its own version of a file and the newest counts, so
 * another tab or a rewind can outdate a save but never destroy it. A write needs no read before it, and so is handed
 * to the browser at once: closing the tab does not lose it.
 */
import { createStore, delMany, promisifyRequest, type UseStore } from "idb-keyval";
import { foldPath } from "../../board/card.ts";
import type { Original } from "../../formats/shipped-files.ts";

/** A file as one stretch of play left it. */
export interface SaveVersion {
  path: string;
  /** Null for a file that is gone, undefined for one that is as the game came. */
  contents: Uint8Array | null | undefined;
  /** What it stands on. 0.1.0 did not note this. */
  original?: Original;
  /** Names the stretch of play: it ends with a restart, a jump in time or the tab. */
  writer: string;
  savedAt: number;
}

const store: UseStore = createStore("gbmeta-saves", "versions");
/** What the browser has not taken yet, or has refused, with its game's key. It counts while the page is open. */
const unstored = new Map<string, [game: string, version: SaveVersion]>();

/** The versions of each file that are kept under any of these keys, newest first. */
export async function readVersions(games: readonly string[]): Promise<SaveVersion[][]> {
  const held = [...unstored.values()].flatMap(([game, version]) => (games.includes(game) ? version : []));
  const read = (game: string): Promise<SaveVersion[]> =>
    transact<SaveVersion[]>("readonly", (table) => table.getAll(IDBKeyRange.bound([game], [game, []]))).catch(() => []);
  const stored = (await Promise.all(games.map(read))).flat();
  const files = new Map<string, SaveVersion[]>();
  for (const version of [...held, ...stored].sort((one, other) => other.savedAt - one.savedAt)) {
    const versions = files.get(foldPath(version.path)) ?? [];
    if (versions.every(({ writer }) => writer !== version.writer)) versions.push(version);
    files.set(foldPath(version.path), versions);
  }
  return [...files.values()];
}

/** The version counts from now on, and `flushVersions` stores it. */
export function holdVersion(game: string, version: SaveVersion): void {
  unstored.set(keyOf(game, version).join(), [game, version]);
}

export async function flushVersions(): Promise<void> {
  const batch = [...unstored];
  await transact("readwrite", (table) => {
    for (const [, [game, version]] of batch) table.put(version, keyOf(game, version));
    table.transaction.commit();
    return table.transaction;
  });
  for (const [key, entry] of batch) if (unstored.get(key) === entry) unstored.delete(key);
}

export function dropVersions(game: string, versions: readonly SaveVersion[]): void {
  const keys = versions.map((version) => keyOf(game, version));
  for (const key of keys) unstored.delete(key.join());
  if (keys.length > 0) (async () => delMany(keys, store))().catch(() => {});
}

/** The start of a sentence on why IndexedDB did not take something. */
export function explainRefusal(error: unknown): string {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  return `The browser's storage is ${full ? "full" : "forbidden on this page"}`;
}

// Being async, it turns the exception that a forbidden store throws into a rejection.
async function transact<Result>(
  mode: IDBTransactionMode,
  work: (table: IDBObjectStore) => IDBRequest<Result> | IDBTransaction,
): Promise<Result> {
  return store(mode, (table) => promisifyRequest(work(table)));
}

function keyOf(game: string, { path, writer }: SaveVersion): string[] {
  return [game, foldPath(path), writer];
}
