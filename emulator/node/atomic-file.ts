import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";
import { fileError } from "./files.ts";

/** A file that is written piece by piece, and takes the old one's place only when whole. Exit discards it. */
export class AtomicFile {
  /** Any thread may write to it. */
  readonly descriptor: number;
  private readonly draft: string | undefined;
  private open = true;

  constructor(readonly path: string) {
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

  commit(): void {
    try {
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
