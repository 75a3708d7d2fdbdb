import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { readUserFile } from "../files.ts";

export function readFirmware(path: string): FirmwareBundle {
  return { kind: "firmware", name: path, image: readUserFile(path, 1), files: new Map() };
}
