import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError, messageOf } from "../../board/errors.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath } from "../files/paths.ts";
import { readUserFile, readUserText } from "../files/read.ts";

const LFS_POINTER = "version https://git-lfs";

export function readAssetFile(path: string, limitMib: number): Buffer {
  const file = readUserFile(path, limitMib);
  refusePointer(path, file.toString("latin1", 0, LFS_POINTER.length));
  return file;
}

export function readAssetText(path: string, limitMib: number): string {
  const text = readUserText(path, limitMib);
  refusePointer(path, text);
  return text;
}

function refusePointer(path: string, start: string): void {
  if (!start.startsWith(LFS_POINTER)) return;
  throw fileError("read", path, "it is a Git LFS pointer, not the file itself. Run git lfs pull");
}

/** The file that another refers to, which is noted in `sources`. */
export function follow(from: string, reference: string, sources: Set<string>): string {
  const path = resolve(dirname(from), reference.trim().replaceAll("\\", "/"));
  sources.add(path);
  if (!existsSync(path)) throw new Error(`it uses ${displayPath(path)}, which does not exist`);
  return path;
}

/** Runs `work`, and names `path` in any error that does not name a file yet. */
export async function blaming<Result>(path: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputError ? error : fileError("read", path, messageOf(error).replace(/\.$/, ""));
  }
}
