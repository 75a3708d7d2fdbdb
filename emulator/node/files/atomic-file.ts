import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";
import { fileError } from "./file-error.ts";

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
