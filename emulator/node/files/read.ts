import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from "node:fs";
import { fileError } from "./file-error.ts";

const MIB = 1 << 20;

/** Reads a file of the user's, after checking that it is no larger than `limitMib`. */
export function readUserFile(path: string, limitMib: number): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error("it is a folder, not a file");
    const limit = limitMib * MIB;
    const bytes = stats.size > limit ? undefined : stats.isFile() ? readFileSync(path) : readPipe(path, limit);
    if (!bytes) throw new Error(`it is larger than the limit of ${limitMib} MiB`);
    return bytes;
  } catch (error) {
    throw fileError("read", path, error);
  }
}

/** A pipe does not tell its size, and may never end. Gives nothing once it has passed the limit. */
function readPipe(path: string, limit: number): Buffer | undefined {
  const bytes = Buffer.allocUnsafe(limit);
  const size = fillFrom(path, bytes);
  return size === undefined ? undefined : Buffer.from(bytes.subarray(0, size));
}

/** Returns whether the file was just the size of `target`. */
export function readInto(path: string, target: Uint8Array): boolean {
  try {
    return fillFrom(path, target) === target.length;
  } catch (error) {
    throw fileError("read", path, error);
  }
}

/** Returns the file's size, or nothing if it goes on past the end of `target`. */
function fillFrom(path: string, target: Uint8Array): number | undefined {
  const descriptor = openSync(path, "r");
  try {
    for (let filled = 0; filled < target.length; ) {
      const count = readSync(descriptor, target, filled, target.length - filled, null);
      if (count === 0) return filled;
      filled += count;
    }
    return readSync(descriptor, new Uint8Array(1)) === 0 ? target.length : undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** Reads UTF-8, less any byte-order mark. */
export function readUserText(path: string, limitMib: number): string {
  const text = new TextDecoder().decode(readUserFile(path, limitMib));
  if (text.includes("\0")) throw fileError("read", path, "it is UTF-16, or not text at all. Save it as UTF-8");
  return text;
}

/** The names in a folder, in order. None if it is not one, or may not be listed. */
export function listNames(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
