import { statSync } from "node:fs";
import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { bundleFile, bundleFolder } from "../../firmware/loading/bundle-firmware.ts";
import { belongsToGame } from "../../formats/folder-entries.ts";
import { displayPath } from "../files/paths.ts";
import { listFolder, readCardFile } from "./list-folder.ts";

/** Reads a `.bin`, a zip or a folder. */
export function readFirmware(path: string): FirmwareBundle {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (isFolder) return bundleFolder(displayPath(path), listFolder(path, belongsToGame));
  return bundleFile(displayPath(path), readCardFile(path));
}
