import {
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { threadId } from "node:worker_threads";
import { InputError, messageOf } from "../board/errors.ts";

const MIB = 1 << 20;

/** Whether `path` is `folder` or lies under it. */
export function isInside(path: string, folder: string): boolean {
  const fromFolder = relative(folder, path);
  return fromFolder.split(sep)[0] !== ".." && !isAbsolute(fromFolder);
}

/** A path as a message should show it: from the working directory if it lies under it. */
export function displayPath(path: string): string {
  return isInside(path, ".") ? relative(".", path) || "." : path;
}

/** A path as reports give it, with the same separator everywhere. */
export function reportName(path: string): string {
  return displayPath(path).replaceAll(sep, "/");
}

/** A path as a stored file in `folder` should give it, such as `./cart.ts`: alike on every system. */
export function pathFrom(folder: string, path: string): string {
  const fromFolder = relative(folder, path).replaceAll(sep, "/");
  return isInside(path, folder) ? `./${fromFolder}` : fromFolder;
}

/** Turns a failed file operation into a message such as "Cannot write a.png: no space left on device." */
export function fileError(verb: string, path: string, error: unknown): InputError {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
  return new InputError(`Cannot ${verb} ${displayPath(path)}: ${cause}.`);
}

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
  const bytes = Buffer.allocUnsafe(limit + 1);
  const descriptor = openSync(path, "r");
  try {
    for (let filled = 0; filled <= limit; ) {
      const count = readSync(descriptor, bytes, filled, bytes.length - filled, null);
      if (count === 0) return Buffer.from(bytes.subarray(0, filled));
      filled += count;
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** Reads UTF-8, less any byte-order mark. */
export function readUserText(path: string, limitMib: number): string {
  return new TextDecoder().decode(readUserFile(path, limitMib));
}

/** Replaces a file in one step, making its folder if need be: a kill or a full disk leaves the old file whole. */
export function writeAtomically(path: string, contents: Uint8Array | string): void {
  new AtomicFile(path).commit(contents);
}

/** The name of the file that a draft was meant for, if `name` is one that a kill has left behind. */
export function targetOfDraft(name: string): string | undefined {
  return /^\.(.+)\.\d+-\d+\.tmp$/.exec(name)?.[1];
}

/** What any thread needs to write to a file. The one that opened it stays in charge: a thread that hangs cannot tidy up. */
export interface OpenFile {
  descriptor: number;
  path: string;
}

/** A file that is written piece by piece, and takes the old one's place only when whole. Exit discards it. */
export class AtomicFile {
  private readonly descriptor: number;
  private readonly draft: string | undefined;
  private open = true;

  constructor(private readonly path: string) {
    try {
      // A device such as /dev/null or a pipe is written to, not replaced.
      if (statSync(path, { throwIfNoEntry: false })?.isFile() ?? true) {
        mkdirSync(dirname(path), { recursive: true });
        this.draft = join(dirname(path), `.${basename(path)}.${process.pid}-${threadId}.tmp`);
      }
      this.descriptor = openSync(this.draft ?? path, "w");
    } catch (error) {
      throw fileError("write", path, error);
    }
    process.once("exit", this.discard);
  }

  get opened(): OpenFile {
    return { descriptor: this.descriptor, path: this.path };
  }

  /** Ends the file with `rest`, and puts it in place. */
  commit(rest: Uint8Array | string = ""): void {
    try {
      writeFileSync(this.descriptor, rest);
      this.close();
      if (this.draft) renameSync(this.draft, this.path);
    } catch (error) {
      throw fileError("write", this.path, error);
    } finally {
      this.discard();
    }
  }

  private readonly discard = (): void => {
    process.off("exit", this.discard);
    this.close();
    if (this.draft) rmSync(this.draft, { force: true });
  };

  private close(): void {
    if (!this.open) return;
    this.open = false;
    closeSync(this.descriptor);
  }
}
