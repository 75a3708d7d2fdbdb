import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { bundleFile, bundleFolder } from "../../firmware/loading/bundle-firmware.ts";
import { type ElfEntry, isElfOf } from "../../firmware/loading/read-program.ts";
import { belongsToGame } from "../../formats/folder-entries.ts";
import { displayPath } from "../files/paths.ts";
import { listFolder, readCardFile } from "./list-folder.ts";

/** Reads a `.bin`, an `.elf`, a zip or a folder. */
export function readFirmware(path: string): FirmwareBundle {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (isFolder) return bundleFolder(displayPath(path), listFolder(path, belongsToGame));
  return bundleFile(displayPath(path), readCardFile(path), () => findElfBeside(path));
}

function findElfBeside(bin: string): ElfEntry | undefined {
  const name = listNames(dirname(bin)).find((other) => isElfOf(basename(bin), other));
  if (!name) return undefined;
  const path = join(dirname(bin), name);
  return { name: displayPath(path), read: () => readCardFile(path) };
}

/** A game may be read from a folder that may not be listed. */
function listNames(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
