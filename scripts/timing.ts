// `npm run timing -- DIR`: compares emulated time with a console's. DIR is the folder Affine3D of bfxdev/Arduino, whose
// program prints the microseconds that its drawing took, and whose author's recordings show what a console printed.
// The time depends on what is drawn, so each recorded picture is compared with the emulated frame that shows the same.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import sharp from "sharp";
import { SCREEN_WIDTH } from "../core/screen.ts";
import { buttonMask } from "../emulator/board/buttons.ts";
import { InputError } from "../emulator/board/errors.ts";
import type { Game } from "../emulator/board/machine.ts";
import { grouped } from "../emulator/board/wording.ts";
import { openFirmware } from "../emulator/firmware/open-firmware.ts";
import { fileError } from "../emulator/node/files/file-error.ts";
import { readFirmware } from "../emulator/node/loading/read-firmware.ts";
import { median } from "./bench/report.ts";

/** In the order in which A steps through them. Menu switches each to its "infinite" form. */
const MODES = ["deformation", "float1", "float2", "fixed", "tilemap", "kart1"];
const START_UP_FRAMES = 4;
const MOST_MEAN_ERROR = 0.05;
const MOST_ERROR = 0.1;
/** The program draws at 80x64. */
const PICTURE_WIDTH = 80;
const PICTURE_PIXELS = PICTURE_WIDTH * 64;
/** The rows above this have the number. */
const FIRST_COMPARED_PIXEL = 8 * PICTURE_WIDTH;
/** The animation comes round to the same pictures within this many frames. */
const SEARCH_FRAMES = 1900;
/** Pictures are the same if their green differs by less than this on average, out of 255. A GIF has few colours. */
const SAME_PICTURE_LEVELS = 5;

/** A frame's green, and the microseconds that it shows. */
interface Picture {
  readonly green: Uint8Array;
  readonly micros: number;
}
/** The digits are 3x5 and squared off, so they read as seven segments: a dot of each, and the segments of 0 to 9. */
const SEGMENT_DOTS = Object.entries({ a: [1, 0], b: [2, 1], c: [2, 3], d: [1, 4], e: [0, 3], f: [0, 1], g: [1, 2] });
const DIGITS = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"];
const CELL_WIDTH = 4;

/** The number at the top left of a picture, in white on black. */
function readNumber(isWhite: (x: number, y: number) => boolean): number {
  let digits = "";
  for (let left = 0; ; left += CELL_WIDTH) {
    const lit = SEGMENT_DOTS.flatMap(([segment, [x, y]]) => (isWhite(left + x, y) ? segment : [])).join("");
    // The 1 stands in the middle of its cell.
    const digit = isWhite(left + 1, 1) && isWhite(left + 1, 3) ? 1 : DIGITS.indexOf(lit);
    if (digit < 0) return Number.parseInt(digits, 10);
    digits += digit;
  }
}

function pictureOf(green: Uint8Array): Picture {
  return { green, micros: readNumber((x, y) => green[y * PICTURE_WIDTH + x] > 127) };
}

async function readRecording(path: string): Promise<Picture[]> {
  try {
    const green = await sharp(readFileSync(path), { animated: true }).extractChannel("green").raw().toBuffer();
    const pictures = Array.from({ length: green.length / PICTURE_PIXELS }, (_, page) =>
      pictureOf(green.subarray(page * PICTURE_PIXELS, (page + 1) * PICTURE_PIXELS)),
    );
    if (!pictures.every(({ micros }) => micros > 0))
      throw new Error("one of its pictures has no number at the top left");
    return pictures;
  } catch (error) {
    throw fileError("read", path, error);
  }
}

function play(game: Game, mode: number, isInfinite: boolean, frames: number): Picture[] {
  const machine = game.start();
  const presses = [...(isInfinite ? ["menu" as const] : []), ...new Array<"a">(mode).fill("a")];
  const input = [...new Array(START_UP_FRAMES).fill(0), ...presses.flatMap((button) => [buttonMask(button), 0])];
  for (const buttons of input) machine.step(buttons);
  const scale = SCREEN_WIDTH / PICTURE_WIDTH;
  return Array.from({ length: frames }, () => {
    machine.step(0);
    const screen = machine.readScreen();
    const green = new Uint8Array(PICTURE_PIXELS);
    for (let at = 0; at < PICTURE_PIXELS; at++) {
      green[at] = (screen[scale * (Math.floor(at / PICTURE_WIDTH) * SCREEN_WIDTH + (at % PICTURE_WIDTH))] >> 3) & 0xfc;
    }
    return pictureOf(green);
  });
}

function distance(a: Picture, b: Picture): number {
  let sum = 0;
  for (let at = FIRST_COMPARED_PIXEL; at < PICTURE_PIXELS; at++) sum += Math.abs(a.green[at] - b.green[at]);
  return sum / (PICTURE_PIXELS - FIRST_COMPARED_PIXEL);
}

/**
 * The recorded pictures that the run shows too, each with the run's. Only a kart that is still at the start can be
 * matched, so if none is, the nearest picture serves.
 */
function pairUp(recorded: Picture[], played: Picture[]): Picture[][] {
  const distances = played.slice(0, SEARCH_FRAMES).map((picture) => distance(picture, recorded[0]));
  const start = distances.indexOf(Math.min(...distances));
  const pairs = recorded.map((picture, index) => [picture, played[start + index]]);
  const same = pairs.filter(([theirs, ours]) => distance(theirs, ours) < SAME_PICTURE_LEVELS);
  return same.length > 0 ? same : pairs.slice(0, 1);
}

async function compare(folder: string): Promise<void> {
  const game = openFirmware(readFirmware(join(folder, "Affine3D.bin")));
  const percent = (error: number): string => `${(100 * error).toFixed(1)}%`;
  const errors: number[] = [];
  console.log("| Mode | Frames compared | Console, µs | gbmeta, µs | Error |\n| --- | ---: | ---: | ---: | ---: |");
  for (const isInfinite of [false, true]) {
    for (const [mode, name] of MODES.entries()) {
      const label = isInfinite ? `${name}-infinite` : name;
      const recorded = await readRecording(join(folder, "pictures", `${label}.gif`));
      const pairs = pairUp(recorded, play(game, mode, isInfinite, SEARCH_FRAMES + recorded.length));
      const [theirs, ours] = [0, 1].map((side) => median(pairs.map((pair) => pair[side].micros)));
      errors.push(Math.abs(ours / theirs - 1));
      console.log(
        `| ${label} | ${pairs.length} | ${grouped(theirs)} | ${grouped(ours)} | ${percent(ours / theirs - 1)} |`,
      );
    }
  }
  const mean = errors.reduce((sum, error) => sum + error) / errors.length;
  const worst = Math.max(...errors);
  console.log(`\nOff by ${percent(mean)} at the mean, and ${percent(worst)} at worst.`);
  process.exitCode = mean <= MOST_MEAN_ERROR && worst <= MOST_ERROR ? 0 : 1;
}

try {
  const [folder, ...extra] = process.argv.slice(2);
  if (!folder || extra.length > 0) throw new InputError("Usage: npm run timing -- DIR, the folder with Affine3D.bin");
  // npm runs scripts in the package's folder, and says where it was started.
  await compare(resolve(process.env.INIT_CWD ?? ".", folder));
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
