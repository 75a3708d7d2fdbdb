/**
 * A card's overlay as plain files on disk, changed so that a kill at any moment leaves each file whole. A file is
 * replaced in one step. A patch to a large file is made in place, after it has been put in a journal, from which the
 * next run finishes it.
 */
import {
  closeSync,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import {
  type CardOverlay,
  type CardWrite,
  DELETED_LIST,
  type FilePatch,
  foldersAbove,
  foldPath,
  isCardPath,
  isFolderPath,
} from "../../board/card.ts";
import { isCardData } from "../../formats/folder-entries.ts";
import { targetOfDraft, writeAtomically } from "../files/atomic-file.ts";
import { fileError } from "../files/file-error.ts";
import { readOverlay } from "./card-folders.ts";
import { CaseBlindFolder } from "./case-blind-folder.ts";

const JOURNAL = ".gbmeta-journal";
const DISPLACED = ".gbmeta-displaced";

export class SaveFolder {
  private readonly folder: CaseBlindFolder;
  /** By folded path. */
  private readonly deleted = new Map<string, string>();

  constructor(readonly root: string) {
    this.folder = new CaseBlindFolder(root);
  }

  /** Tidies up after a run that was killed, and gives what the folder holds. */
  open(): CardOverlay {
    const journal = join(this.root, JOURNAL);
    if (existsSync(journal)) {
      const [path, patch] = deserialize(readFileSync(journal));
      if (isKept(path) && existsSync(this.folder.locate(path))) this.patch(path, patch);
      rmSync(journal, { force: true });
    }
    const overlay = readOverlay(this.root, isCardData);
    for (const [path, contents] of overlay) if (!contents) this.deleted.set(foldPath(path), path);
    this.removeDrafts(overlay);
    return overlay;
  }

  /** Returns the writes that failed, with the first cause. One name that the host refuses costs no other save. */
  write(writes: readonly CardWrite[]): { failed: CardWrite[]; error?: unknown } {
    const safe = writes.filter(([path]) => isKept(path));
    const written = safe.filter(([, contents]) => contents);
    const gone = safe.filter(([, contents]) => !contents);
    const result: { failed: CardWrite[]; error?: unknown } = { failed: [] };
    const attempt = (part: CardWrite[], work: () => void): void => {
      try {
        work();
      } catch (error) {
        result.failed.push(...part);
        result.error ??= error;
      }
    };
    attempt([], () => this.delete(findInTheWay(gone, written)));
    for (const write of written) attempt([write], () => this.put(write));
    // Nothing is deleted until the files that may stand in for it are there.
    if (result.failed.length > 0) result.failed.push(...gone);
    else attempt(gone, () => this.delete(gone));
    return result;
  }

  /** Takes a change off the card. Returns where its file has gone, unless it was a deletion. */
  displace(path: string): string | undefined {
    if (this.deleted.delete(foldPath(path))) this.writeDeletedList();
    const file = this.folder.locate(path);
    if (!existsSync(file)) return undefined;
    let copy = 1;
    while (existsSync(join(this.root, DISPLACED, `${copy}`, path))) copy++;
    const target = join(this.root, DISPLACED, `${copy}`, path);
    try {
      mkdirSync(dirname(target), { recursive: true });
      renameSync(file, target);
    } catch (error) {
      throw fileError("move", file, error);
    }
    return target;
  }

  private put([path, contents]: CardWrite): void {
    if (isFolderPath(path)) this.folder.makeFolder(path);
    else if (contents instanceof Uint8Array) writeAtomically(this.folder.locate(path), contents);
    else if (contents) {
      writeAtomically(join(this.root, JOURNAL), serialize([path, contents]));
      this.patch(path, contents);
      rmSync(join(this.root, JOURNAL));
    }
    if (this.deleted.delete(foldPath(path))) this.writeDeletedList();
  }

  private patch(path: string, { size, parts }: FilePatch): void {
    const file = this.folder.locate(path);
    let descriptor: number | undefined;
    try {
      descriptor = openSync(file, "r+");
      for (const [offset, part] of parts) {
        for (let done = 0; done < part.length; ) done += writeSync(descriptor, part, done, undefined, offset + done);
      }
      ftruncateSync(descriptor, size);
    } catch (error) {
      throw fileError("write", file, error);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  private delete(gone: readonly CardWrite[]): void {
    if (gone.length === 0) return;
    // What is in a folder has a longer path, and must go first.
    const paths = gone.map(([path]) => path).sort((one, other) => other.length - one.length);
    for (const path of paths) this.deleted.set(foldPath(path), path);
    this.writeDeletedList();
    for (const path of paths) this.folder.remove(path);
  }

  private writeDeletedList(): void {
    const file = join(this.root, DELETED_LIST);
    if (this.deleted.size === 0) rmSync(file, { force: true });
    else writeAtomically(file, `${[...this.deleted.values()].join("\n")}\n`);
  }

  private removeDrafts(overlay: CardOverlay): void {
    const present = [...overlay].filter(([, contents]) => contents);
    for (const folder of new Set(["", ...present.flatMap(([path]) => foldersAbove(path))])) {
      const drafts = readdirSync(join(this.root, folder)).filter(targetOfDraft);
      for (const name of drafts) rmSync(join(this.root, folder, name), { force: true });
    }
  }
}

/** No path that passes can lead out of the folder, or into a repository or a record there. */
function isKept(path: string): boolean {
  return isCardPath(path) && path.split("/").every(isCardData);
}

/** The deleted files that stand where a new file needs a folder, or in a folder where it needs to be. */
function findInTheWay(gone: readonly CardWrite[], written: readonly CardWrite[]): CardWrite[] {
  const files = new Set(written.map(([path]) => foldPath(path)));
  const folders = new Set([...files].flatMap(foldersAbove));
  return gone.filter(([path]) => {
    return folders.has(foldPath(path)) || foldersAbove(foldPath(path)).some((above) => files.has(above));
  });
}
