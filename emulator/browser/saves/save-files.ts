import { zipSync } from "fflate";
import { type CardFiles, type CardOverlay, foldPath, isCardName, overlayCard } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { belongsOnCard, checkTotalSize, readEntries } from "../../firmware/loading/folder-entries.ts";
import { isZip, listZip } from "../../firmware/loading/zip.ts";
import { bytesOf } from "../ui/files.ts";

/** What a browser adds to a second download of the same name. */
const COPY_NUMBER = / ?\(\d+\)(?=\.\w+$)/;

/** A zip to unpack onto a console's card. */
export function exportSaves(card: CardOverlay): Uint8Array {
  return zipSync(Object.fromEntries(overlayCard(new Map(), card)));
}

/**
 * Reads a zip of a card's folders, or one file such as SAVE.SAV. A file with no folder takes the place of the save of
 * its name, or else goes into `gameFolder`.
 */
export async function importSaves(file: File, card: CardOverlay, gameFolder: string): Promise<CardFiles> {
  const { name, size } = file;
  checkTotalSize(name, [file]);
  const bytes = await bytesOf(file);
  const listed = isZip(bytes)
    ? listZip(name, bytes)
    : [{ path: name.replace(COPY_NUMBER, ""), size, read: () => bytes }];
  const entries = listed.filter(({ path }) => path.split("/").every(belongsOnCard));
  const misnamed = entries.find(({ path }) => !path.split("/").every(isCardName));
  if (misnamed) throw new InputError(`A card cannot hold a file called "${misnamed.path}". Rename it.`);
  if (entries.length === 0) throw new InputError(`${name} holds no saves.`);
  const place = (path: string): string =>
    [...card.keys()].find((other) => foldPath(`/${other}`).endsWith(foldPath(`/${path}`))) ??
    (path.includes("/") ? path : `${gameFolder}/${path}`);
  return readEntries(
    name,
    entries.map((entry) => ({ ...entry, path: place(entry.path) })),
  );
}
