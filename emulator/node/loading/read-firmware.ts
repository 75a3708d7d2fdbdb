import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { bundleFile, bundleFolder } from "../../firmware/loading/bundle-firmware.ts";
import { isElfOf } from "../../firmware/loading/find-programs.ts";
import type { ElfEntry } from "../../firmware/loading/read-program.ts";
import { belongsToGame } from "../../formats/folder-entries.ts";
import { displayPath } from "../files/paths.ts";
import { listNames } from "../files/read.ts";
import { findNewestBuild, projectIn } from "../projects/project.ts";
import { listFolder, readCardFile } from "./list-folder.ts";
import { readShared } from "./shared-files.ts";

/** Reads a `.bin`, an `.elf`, a zip or a folder. A project's folder stands for its newest build. */
export function readFirmware(path: string): FirmwareBundle {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder) return bundleFile(displayPath(path), readCardFile(path), () => findElfBeside(path), readShared);
  const project = projectIn(path);
  const build = project && findNewestBuild(project);
  const folder = build ? dirname(build) : path;
  return bundleFolder(displayPath(folder), listFolder(folder, belongsToGame), {
    chosen: build && basename(build),
    readAll: readShared,
  });
}

function findElfBeside(bin: string): ElfEntry | undefined {
  const name = listNames(dirname(bin)).find((other) => isElfOf(basename(bin), other));
  if (!name) return undefined;
  const path = join(dirname(bin), name);
  return { name: displayPath(path), read: () => readCardFile(path) };
}
