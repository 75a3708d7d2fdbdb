// A large card's files lie in one block of shared memory. A thread that is posted them gets no copy, and a second read
// of the same files finds the block again. Nobody may write to them.
import type { FolderEntry } from "../../formats/folder-entries.ts";

/** Below this, a copy costs less than keeping track of it. */
const MIN_SHARED_BYTES = 1 << 20;

/** The blocks that are still in use, by the stamps of what they hold. */
const blocks = new Map<string, WeakRef<SharedArrayBuffer>>();

export function readShared(entries: readonly FolderEntry[]): Uint8Array[] {
  const total = entries.reduce((sum, { size }) => sum + size, 0);
  if (total < MIN_SHARED_BYTES) return entries.map((entry) => entry.read());
  for (const [key, block] of blocks) if (!block.deref()) blocks.delete(key);
  const key = entries.map(({ size, stamp }) => `${size} ${stamp}`).join("\n");
  const known = blocks.get(key)?.deref();
  const block = known ?? new SharedArrayBuffer(total);
  let end = 0;
  const files = entries.map((entry) => {
    const place = new Uint8Array(block, end, entry.size);
    end += entry.size;
    return known ? place : entry.read(place);
  });
  if (entries.every(({ stamp }) => stamp !== undefined)) blocks.set(key, new WeakRef(block));
  return files;
}
