import { InputError } from "../../../board/errors.ts";
import { bundleFile, bundleFolder } from "../../../firmware/loading/bundle-firmware.ts";
import { belongsToGame, checkFileCount, checkTotalSize } from "../../../formats/folder-entries.ts";
import { bytesOf, isCartSource } from "../../ui/files.ts";
import type { StudioGame } from "./studio-game.ts";

/** By their paths, with `/` between the parts. */
export type LocalFiles = Map<string, File>;

export function chosenFiles(files: File[]): LocalFiles {
  return new Map(files.map((file) => [file.webkitRelativePath || file.name, file]));
}

/** Call this within the `drop` event, after which its items are gone. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<LocalFiles> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles([...files]);
  const found: LocalFiles = new Map();
  try {
    for (const entry of entries) await collect(entry, found);
  } catch (error) {
    // Chromium lets no page from file:// read a dropped folder.
    if (!(error instanceof DOMException)) throw error;
    throw new InputError(`The browser would not let this page read ${entries[0].name}. Use Open folder instead.`);
  }
  return found;
}

/** One `.bin` or zip, or a game's folder. */
export async function localGame(chosen: LocalFiles): Promise<StudioGame> {
  const [firstPath] = chosen.keys();
  if (firstPath === undefined) throw new InputError("That folder is empty. Give a .bin, a .zip or a game's folder.");
  const [source, ...below] = firstPath.split("/");
  const alone = chosen.size === 1 && below.length === 0;
  if (alone && isCartSource(source)) throw new InputError(`${source} is a cart's source. Run gbmeta play on it.`);
  if (alone && /\.sav$/i.test(source))
    throw new InputError(`${source} is a save. Open its game, and import it under Saves.`);
  const wanted = [...chosen].filter(([path]) => alone || path.split("/").slice(1).every(belongsToGame));
  checkFileCount(source, wanted.length);
  checkTotalSize(
    source,
    wanted.map(([, file]) => file),
  );
  const files = new Map(await Promise.all(wanted.map(async ([path, file]) => [path, await bytesOf(file)] as const)));
  const entries = [...files].map(([path, bytes]) => ({ path, size: bytes.length, read: () => bytes }));
  const bundle = alone ? bundleFile(source, entries[0].read()) : bundleFolder(source, entries);
  return {
    name: bundle.name,
    saveKey: bundle.name,
    scenarioGame: alone ? source : "",
    files,
    load: async () => bundle,
  };
}

async function collect(entry: FileSystemEntry, found: LocalFiles): Promise<void> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    found.set(path, await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)));
    return checkFileCount(path.split("/")[0], found.size);
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch) if (belongsToGame(child.name)) await collect(child, found);
  }
}
