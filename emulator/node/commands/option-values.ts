import { InvalidArgumentError } from "commander";
import { readFolderName } from "../../board/card.ts";
import { SHORTCUTS } from "../../firmware/cpu/fast/shortcuts.ts";

/** A commander parser for whole numbers from `min` to `max`. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\s*[-+]?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (!(value >= min && value <= max)) throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
    return value;
  };
}

export const frameCount = wholeNumber(1, 2 ** 31 - 1);
export const threadCount = wholeNumber(1, 256);
export const seed = wholeNumber(0, 2 ** 32 - 1);

export function shard(text: string): { index: number; count: number } {
  const [index, count] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (!(index >= 1 && index <= count)) throw new InvalidArgumentError("Give i/n with i from 1 to n, such as 2/4.");
  return { index, count };
}

/** An empty path, as from a shell variable that is not set, would otherwise mean the working directory. */
export function path(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give a path.");
  return text;
}

/** A parser for the name of a file to write. It catches `--junit walk.scenario.json`, where a name was left out. */
export function outputFile(extension: string): (text: string) => string {
  return (text) => {
    const other = /\.(bin|elf|ino|zip|[cm]?[jt]s|scenario\.json|png|gif|jpe?g|bmp|webp|wav|mp3)$/i.exec(text)?.[0];
    if (other && other.toLowerCase() !== extension) {
      throw new InvalidArgumentError(
        `This writes a ${extension} file, not a ${other}. Give a name that ends in ${extension}.`,
      );
    }
    return path(text);
  };
}

export function shellCommand(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError('Give a command, such as "pio run".');
  return text;
}

export function folderName(text: string): string {
  const name = readFolderName(text);
  if (name === undefined)
    throw new InvalidArgumentError("Give the name of one folder, such as Pong, or / for the root.");
  return name;
}

export function shortcutNames(text: string): string[] {
  const names = text.split(",").map((name) => name.trim().toLowerCase());
  if (names.every((name) => SHORTCUTS.some((known) => known === name))) return names;
  throw new InvalidArgumentError(`Give some of ${SHORTCUTS.join(", ")}, with commas between.`);
}
