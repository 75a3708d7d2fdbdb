import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";
import { crc32 } from "node:zlib";
import { InputError } from "../../board/errors.ts";
import { fileError } from "./file-error.ts";
import { displayPath } from "./paths.ts";

/** Leaves room, in the 255 bytes that a name may have, for what a draft adds. */
const MAX_DRAFT_STEM = 50;
/** Windows refuses a rename while a virus scanner or an indexer has either file open. */
const PASSING_REFUSALS = ["EPERM", "EACCES", "EBUSY"];
const RENAME_WAITS_MS = [10, 20, 50, 100, 200, 400, 800];

/** Replaces a file in one step, making its folder if need be: a kill or a full disk leaves the old file whole. */
export function writeAtomically(path: string, contents: Uint8Array | string): void {
  new AtomicFile(path).commit(contents);
}

/** The start of the name of the file that a draft was meant for, if `name` is one that a kill has left behind. */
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
        this.draft = join(dirname(path), `.${shorten(basename(path))}.${process.pid}-${threadId}.tmp`);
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
    } catch (error) {
      this.discard();
      throw fileError("write", this.path, error);
    }
    process.off("exit", this.discard);
    if (this.draft) putInPlace(this.draft, this.path);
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

function shorten(name: string): string {
  const characters = [...name];
  if (characters.length <= MAX_DRAFT_STEM) return name;
  return `${characters.slice(0, MAX_DRAFT_STEM).join("")}${crc32(name).toString(16)}`;
}

function putInPlace(draft: string, path: string): void {
  for (const waitMs of [...RENAME_WAITS_MS, undefined]) {
    try {
      renameSync(draft, path);
      return;
    } catch (error) {
      const failure = fileError("write", path, error);
      if (!PASSING_REFUSALS.includes((error as NodeJS.ErrnoException).code ?? "")) {
        rmSync(draft, { force: true });
        throw failure;
      }
      if (waitMs === undefined) throw new InputError(`${failure.message} The new file is ${displayPath(draft)}.`);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
}
