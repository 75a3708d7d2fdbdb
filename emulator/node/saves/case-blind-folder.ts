import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { foldPath, isFolderPath } from "../../board/card.ts";
import { fileError } from "../files/file-error.ts";
import { listNames } from "../files/read.ts";

/** Finds a card's paths in a folder of the host's, where they may be spelt in another case. */
export class CaseBlindFolder {
  private readonly spellings = new Map<string, Map<string, string>>();

  constructor(readonly root: string) {}

  locate(path: string): string {
    return path.split("/").reduce((folder, name) => join(folder, this.spell(folder, name)), this.root);
  }

  makeFolder(path: string): void {
    try {
      mkdirSync(this.locate(path), { recursive: true });
    } catch (error) {
      throw fileError("make", this.locate(path), error);
    }
  }

  /** A folder stays if anything is left in it. */
  remove(path: string): void {
    const found = resolve(this.locate(path));
    try {
      const stats = existsSync(found) ? statSync(found) : undefined;
      if (isFolderPath(path)) {
        if (stats?.isDirectory() && readdirSync(found).length === 0) rmdirSync(found);
      } else if (stats?.isFile()) rmSync(found);
    } catch (error) {
      throw fileError("delete", found, error);
    }
  }

  private spell(folder: string, name: string): string {
    const known = this.spellings.get(folder) ?? new Map(listNames(folder).map((entry) => [foldPath(entry), entry]));
    this.spellings.set(folder, known);
    if (!known.has(foldPath(name))) known.set(foldPath(name), name);
    return known.get(foldPath(name)) ?? name;
  }
}
