/** Finds where on the card an imported file belongs, or says why it does not: a game stops for good at a wrong save. */
import { type CardFiles, foldPath, isCardPath, isInFolder, isSaveFile } from "../../board/card.ts";
import { InputError, messageOf } from "../../board/errors.ts";
import { decodeSave } from "../../cart/save/save-file.ts";
import { checkTotalSize, type FolderEntry, isCardData, readEntries } from "../../formats/folder-entries.ts";
import { isZip } from "../../formats/zip.ts";
import type { Archive } from "../../formats/zip-archive.ts";

export interface ImportTarget {
  /** The game's own folder: "" for a whole card, or a game that makes none. */
  folder: string;
  /** The paths that the card has or has had, saved or shipped. */
  paths: readonly string[];
  /** A compiled game's image, in which the names of its files can be found. */
  image?: Uint8Array;
  archive?: Archive;
}

const SETTINGS = "SETTINGS.SAV";
const SETTINGS_TAG = "GBMS";
const TAG_BYTES = 4;
/** What a browser adds to a second download of the same name. */
const COPY_NUMBER = / ?\(\d+\)(?=\.\w+$)/;

/** Reads one file such as SAVE.SAV, or a zip of a card's folders. */
export async function importSaves(file: File, target: ImportTarget): Promise<CardFiles> {
  checkTotalSize(file.name, [file]);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes.length === 0) throw new InputError(`${file.name} is empty.`);
  if (!isZip(bytes)) return new Map([[placeFile(file.name.replace(COPY_NUMBER, ""), bytes, target), bytes]]);
  if (!target.archive) throw new InputError(`${file.name} is a zip. Unpack it, and import the file inside.`);
  const entries = target.archive.list(file.name, bytes).filter(({ path }) => path.split("/").every(isCardData));
  const misnamed = entries.find(({ path }) => !isCardPath(path));
  if (misnamed) throw new InputError(`A card cannot hold a file called "${misnamed.path}". Rename it.`);
  return placeZip(file.name, entries, target);
}

function placeFile(name: string, bytes: Uint8Array, target: ImportTarget): string {
  const { folder, paths, image } = target;
  const damage = damageOf(bytes);
  if (!damage) return placeSave(name, bytes, target);
  // The library names its saves so, and a game with a format of its own calls them something else.
  if (/^(save|settings)\.sav$/i.test(name)) throw new InputError(`${name} is not a whole save: ${damage}.`);
  const namesakes = paths.filter((path) => foldPath(`/${path}`).endsWith(foldPath(`/${name}`)));
  const own = namesakes.filter((path) => isInFolder(folder, path));
  const found = own.length === 1 ? own : namesakes;
  if (found.length === 1) return found[0];
  if (found.length > 1) throw ambiguity(name, found);
  if (image && mentions(image, name)) return folder ? `${folder}/${name}` : name;
  throw new InputError(`${name} is not a save, nor a file that this game is known to read.`);
}

/** A save's first four bytes are the start of its game's folder. */
function placeSave(name: string, bytes: Uint8Array, { folder, paths }: ImportTarget): string {
  const tag = tagOf(bytes);
  if (tag === SETTINGS_TAG) return SETTINGS;
  const folders = (folder ? [folder] : paths.flatMap((path) => /^[^/]+(?=\/)/.exec(path) ?? [])).filter((other) =>
    hasTag(other, tag),
  );
  const owners = [...new Map(folders.map((other) => [foldPath(other), other])).values()];
  if (owners.length > 1) throw ambiguity(name, owners);
  if (owners.length === 0) {
    const advice = folder ? "" : " If that game is on this card, start it once, then import again.";
    throw new InputError(`${name} is the save of another game, whose folder starts with "${tag}".${advice}`);
  }
  // A game may give its save another name.
  const saves = paths.filter((path) => isSaveFile(path) && isInFolder(owners[0], path) && path.split("/").length === 2);
  const named = (wanted: string): string | undefined =>
    saves.find((path) => foldPath(path).endsWith(foldPath(`/${wanted}`)));
  return named(name) ?? named("SAVE.SAV") ?? saves[0] ?? `${owners[0]}/SAVE.SAV`;
}

function placeZip(zipName: string, entries: readonly FolderEntry[], target: ImportTarget): CardFiles {
  const { folder, paths } = target;
  const files = new Map<string, Uint8Array>();
  const known = new Set(paths.map(foldPath));
  const isOurs = (path: string): boolean =>
    known.has(foldPath(path)) ||
    (folder ? isInFolder(folder, path) : paths.some((other) => isInFolder(path.split("/")[0], other)));
  // People zip the folder that holds the card's files as often as the files themselves.
  const unwrapped = entries.map((entry) => ({ ...entry, path: entry.path.replace(/^[^/]+\//, "") }));
  const listed = [entries, unwrapped].find((list) => list.some(({ path }) => isOurs(path))) ?? entries;
  const read = readEntries(
    zipName,
    listed.filter(({ path }) => path !== ""),
  );
  const foreign = [...read.keys()].filter((path) => isSaveFile(path) && path.includes("/") && !isOurs(path));
  const isForeign = (path: string): boolean =>
    folder !== "" && foreign.some((save) => isInFolder(save.split("/")[0], path));
  const hasOwn = [...read.keys()].some((path) => isOurs(path) && path !== SETTINGS);
  let refusal: unknown;
  for (const [path, bytes] of read) {
    if (hasOwn && !isForeign(path)) {
      checkInPlace(path, bytes);
      files.set(path, bytes);
    } else if (!hasOwn) {
      // Loose files, or a folder under another name: each must show for itself where it belongs.
      try {
        files.set(placeFile(path.slice(path.lastIndexOf("/") + 1), bytes, target), bytes);
      } catch (error) {
        if (isSaveFile(path)) refusal = error;
      }
    }
  }
  const isOnlySettings = [...files.keys()].every((path) => path === SETTINGS);
  if (files.size > 0 && !(refusal && isOnlySettings)) return files;
  throw new InputError(`${zipName} holds no saves of this game. ${refusal ? messageOf(refusal) : ""}`.trim());
}

function checkInPlace(path: string, bytes: Uint8Array): void {
  if (!/^([^/]+\/save|settings)\.sav$/i.test(path)) return;
  const isOwn = hasTag(path.includes("/") ? path : SETTINGS_TAG, tagOf(bytes));
  const fault = damageOf(bytes) ?? (isOwn ? undefined : `it starts with "${tagOf(bytes)}", as another game's does`);
  if (fault) throw new InputError(`${path} in the zip cannot be used: ${fault}.`);
}

/** Why these bytes are not a save of the official library's, if they are not. */
function damageOf(bytes: Uint8Array): string | undefined {
  try {
    if (!/^\P{Cc}+$/u.test(tagOf(bytes))) return "it does not start as one";
    decodeSave(tagOf(bytes), bytes);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function tagOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes.subarray(0, TAG_BYTES)).replace(/\0+$/, "");
}

function hasTag(path: string, tag: string): boolean {
  return foldPath(tagOf(new TextEncoder().encode(path.split("/")[0]))) === foldPath(tag);
}

/** Whether a program holds a file's name, as text or padded as in a FAT folder. */
function mentions(image: Uint8Array, name: string): boolean {
  const text = new TextDecoder("latin1").decode(image).toLowerCase();
  return text.replace(/[. ]+/g, ".").includes(name.toLowerCase().replace(/[. ]+/g, "."));
}

function ambiguity(name: string, places: readonly string[]): InputError {
  return new InputError(`${name} could belong in ${places.join(" or ")}. Import a zip that has it in its folder.`);
}
