// What gbmeta knows of Arduino and PlatformIO projects: how to tell one, and where its tools put a build.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { hasBinName, hasBootloader, hasElfName, isElfOf } from "../../firmware/loading/find-programs.ts";
import { startsLikeProgram } from "../../firmware/loading/flash-image.ts";
import { withAncestors } from "../files/paths.ts";
import { listNames } from "../files/read.ts";

export const PLATFORMIO_BUILDS: string = join(".pio", "build");
/** `.pio/build/ENV/firmware.bin` is the furthest that a build lies from its project. */
const MAX_BUILD_DEPTH = 4;
/** An ELF header's `e_machine`, which also lies past a `.bin`'s first two vectors. */
const MACHINE_OFFSET = 18;
const MACHINE_ARM = 40;

export interface Project {
  tool: "Arduino" | "PlatformIO";
  /** Absolute. */
  folder: string;
  /** Its main `.ino` file's, or else its folder's. */
  name: string;
}

export function projectIn(folder: string): Project | undefined {
  const names = listNames(folder).filter((name) => !name.startsWith("."));
  const name = basename(folder);
  if (names.some((file) => /^platformio\.ini$/i.test(file))) return { tool: "PlatformIO", folder, name };
  const sketches = names.flatMap((file) => /^(.+)\.(ino|pde)$/i.exec(file)?.[1] ?? []);
  if (sketches.length === 0) return undefined;
  // A clone or a download is often not named exactly as its sketch is, as in `pong-master/Pong.ino`.
  const namesake = sketches.find((sketch) => name.toLowerCase().startsWith(sketch.toLowerCase()));
  return { tool: "Arduino", folder, name: sketches.includes(name) ? name : (namesake ?? sketches[0]) };
}

/** The project that an absolute path is, or is a build or a test of. The path need not exist. */
export function projectAround(path: string): Project | undefined {
  const nearby = withAncestors(path).slice(0, MAX_BUILD_DEPTH + 1);
  return nearby.map(projectIn).find(Boolean);
}

/**
 * Version 1 of the Arduino IDE exports beside the sketch, and version 2 into `build/BOARD`. arduino-cli is usually
 * given `build`, and PlatformIO uses `.pio/build/ENV`.
 */
export function buildFolders({ folder }: Project): string[] {
  const build = join(folder, "build");
  return [folder, build, ...pathsIn(build), ...pathsIn(join(folder, PLATFORMIO_BUILDS))];
}

/** Builds for other boards are passed over. */
export function findNewestBuild(project: Project): string | undefined {
  const builds = buildFolders(project)
    .flatMap(programsIn)
    .map((path) => ({ path, madeMs: statSync(path).mtimeMs }));
  return builds.sort((one, other) => other.madeMs - one.madeMs)[0]?.path;
}

/** An `.elf` counts only where it has no `.bin`, which would bring it along. */
function programsIn(folder: string): string[] {
  const files = pathsIn(folder).map((path) => ({ path }));
  const bins = files.filter((file) => hasBinName(file) && !hasBootloader(file));
  const elves = files.filter((file) => hasElfName(file) && !bins.some(({ path }) => isElfOf(path, file.path)));
  return [
    ...bins.filter(({ path }) => startsLikeProgram(readStart(path))),
    ...elves.filter(({ path }) => readStart(path)[MACHINE_OFFSET] === MACHINE_ARM),
  ].map(({ path }) => path);
}

function pathsIn(folder: string): string[] {
  return listNames(folder).map((name) => join(folder, name));
}

function readStart(path: string): Uint8Array {
  const start = new Uint8Array(MACHINE_OFFSET + 1);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return start;
  const descriptor = openSync(path, "r");
  try {
    readSync(descriptor, start);
    return start;
  } finally {
    closeSync(descriptor);
  }
}
