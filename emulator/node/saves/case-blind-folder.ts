import { existsSync, readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { foldPath } from "../../board/card.ts";
import { fileError } from "../files/file-error.ts";

/** Finds a card's paths in a folder of the host's, where they may be spelt in another case. */
export class CaseBlindFolder {
  private readonly spellings = new Map<string, Map<string, string>>();

  constructor(readonly root: string) {}

  locate(path: string): string {
    return path.split("/").reduce((folder, name) => join(folder, this.spell(folder, name)), this.root);
  }

  /** Also removes the folders that this leaves empty. */
  remove(path: string): void {
    const file = this.locate(path);
    try {
      if (!existsSync(file) || !statSync(file).isFile()) return;
      rmSync(file);
      for (const folder of foldersAbove(path).reverse()) {
        if (readdirSync(this.locate(folder)).length === 0) rmdirSync(this.locate(folder));
      }
    } catch (error) {
      throw fileError("delete", file, error);
    }
  }

  private spell(folder: string, name: string): string {
    const known = this.spellings.get(folder) ?? new Map(listNames(folder).map((entry) => [foldPath(entry), entry]));
    this.spellings.set(folder, known);
    if (!known.has(foldPath(name))) known.set(foldPath(name), name);
    return known.get(foldPath(name)) ?? name;
  }
}

function listNames(folder: string): string[] {
  return existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
}

/** For a/b/c, a and a/b. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
