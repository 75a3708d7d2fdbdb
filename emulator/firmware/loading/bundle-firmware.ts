import { InputError } from "../../board/errors.ts";
import type { FirmwareBundle } from "../../board/game-bundle.ts";
import {
  belongsToGame,
  checkTotalSize,
  type EntriesReader,
  type FolderEntry,
  readEntries,
} from "../../formats/folder-entries.ts";
import { isZip, listZip } from "../../formats/zip.ts";
import { findPrograms, folderOf, hasBootloader, hasElfName, isElfOf, isLoader, isUnder } from "./find-programs.ts";
import { type ElfEntry, readProgram } from "./read-program.ts";

const CHOICES_SHOWN = 20;

/**
 * A `.bin`, an `.elf` or a zip, whatever its extension. `source` is its path or name, for messages. `findElf` gives
 * the `.elf` beside a `.bin`.
 */
export function bundleFile(
  source: string,
  bytes: Uint8Array,
  findElf?: () => ElfEntry | undefined,
  readAll?: EntriesReader,
): FirmwareBundle {
  if (isZip(bytes)) return bundleFolder(source, listZip(source, bytes), { zipped: true, readAll });
  return { kind: "firmware", name: stem(source), ...readProgram(source, bytes, findElf), files: new Map() };
}

/**
 * The game is the one `.bin` at any depth, or else the one `.elf`, unless `chosen` gives its path. Its files are those
 * beside and below it.
 */
export function bundleFolder(
  source: string,
  allEntries: readonly FolderEntry[],
  { zipped = false, chosen, readAll }: { zipped?: boolean; chosen?: string; readAll?: EntriesReader } = {},
): FirmwareBundle {
  const entries = allEntries.filter(({ path }) => path.split("/").every(belongsToGame));
  const program = entries.find(({ path }) => path === chosen) ?? chooseProgram(source, entries, zipped);
  checkTotalSize(source, [program]);
  const { image, ...symbols } = readProgram(`${program.path} in ${source}`, program.read(), () => {
    const elf = entries.find(({ path }) => isElfOf(program.path, path));
    if (elf) checkTotalSize(source, [elf]);
    return elf && { name: `${source}/${elf.path}`, read: () => elf.read() };
  });
  const folder = folderOf(program);
  // The loader stays on the card to be returned to. Another program's name must not change what the game finds.
  const files = entries
    .filter((entry) => isUnder(entry, folder) && (entry !== program || isLoader(entry)) && !hasBootloader(entry))
    .filter((entry) => !hasElfName(entry))
    .map((entry) => ({ ...entry, path: entry.path.split("/").slice(folder.length).join("/") }));
  return { kind: "firmware", name: stem(program.path), image, files: readEntries(source, files, readAll), ...symbols };
}

function chooseProgram(source: string, entries: readonly FolderEntry[], zipped: boolean): FolderEntry {
  const programs = findPrograms(entries);
  if (programs.length === 1) return programs[0];
  if (programs.length > 1) throw new InputError(explainChoice(source, programs, zipped));
  // The file's own message says what it is.
  const other = entries.find(({ path }) => /\.(hex|uf2)$/i.test(path));
  if (other) return other;
  throw new InputError(`${source} holds no .bin file. If it is a sketch, compile it; if a cart, give its .ts file.`);
}

/** Lists what can be given in the source's place: a game's folder where it has one to itself, or else its program. */
function explainChoice(source: string, programs: readonly FolderEntry[], zipped: boolean): string {
  const shown = [...programs].sort((one, other) => (one.path < other.path ? -1 : 1)).slice(0, CHOICES_SHOWN);
  const lines = shown.map((program) => {
    const folder = folderOf(program);
    const shared = programs.some((other) => other !== program && isUnder(other, folder));
    const path = shared ? program.path : program.path.slice(0, program.path.lastIndexOf("/"));
    return `  ${zipped ? path : `${source.replace(/[/\\]$/, "")}/${path}`}`;
  });
  if (programs.length > shown.length) lines.push(`  and ${programs.length - shown.length} more`);
  return (
    `${source} holds several games and no loader. To browse all ${programs.length}, drop it on the page of gbmeta play. ` +
    `To pick one, ${zipped ? "unpack it and " : ""}give one of these in its place:\n${lines.join("\n")}`
  );
}

export function stem(path: string): string {
  return path.replace(/^.*[/\\]|\.\w*$/g, "");
}
