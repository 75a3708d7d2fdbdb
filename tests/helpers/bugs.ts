import { readFileSync } from "node:fs";
import { resolve } from "node:path";

export const FIRMWARE = resolve("tests/firmware");
export const BUILDS = ["bugs.elf", "bugs-O2.elf", "bugs-O0.elf"];

const lines = readFileSync(resolve(FIRMWARE, "bugs.cpp"), "utf8").split("\n");

export const elfPath = (name = "bugs.elf") => resolve(FIRMWARE, name);
export const elfBytes = (name = "bugs.elf") => new Uint8Array(readFileSync(elfPath(name)));

/** The number of the one line of bugs.cpp that has this text. */
export function lineOf(text: string) {
  const numbers = lines.flatMap((line, index) => (line.includes(text) ? [index + 1] : []));
  if (numbers.length !== 1) throw new Error(`bugs.cpp has "${text}" on ${numbers.length} lines`);
  return numbers[0];
}

/** A line of a stack, for the line of bugs.cpp that has this text. */
export const at = (name: string, text: string) => `at ${name} (bugs.cpp:${lineOf(text)})`;

/** A project with the source and its ELF file, as an author's would be. */
export const bugsProject = (name = "bugs.elf") => ({ "bugs.cpp": lines.join("\n"), "build/bugs.elf": elfBytes(name) });
