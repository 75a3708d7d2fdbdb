// `npm run timing -- DIR`: compares emulated time with a console's. DIR is the folder Affine3D of bfxdev/Arduino, whose
// program prints the microseconds that its drawing took, and whose author's recordings show what a console printed.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import sharp from "sharp";
import { SCREEN_WIDTH } from "../core/screen.ts";
import { buttonMask } from "../emulator/board/buttons.ts";
import { InputError } from "../emulator/board/errors.ts";
import type { Game } from "../emulator/board/machine.ts";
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

async function readRecording(path: string): Promise<number[]> {
  try {
    const image = sharp(readFileSync(path), { animated: true });
    const { data, info } = await image.greyscale().removeAlpha().raw().toBuffer({ resolveWithObject: true });
    const { width, height, pageHeight = height } = info;
    const scale = width / PICTURE_WIDTH;
    const numbers = Array.from({ length: height / pageHeight }, (_, page) =>
      readNumber((x, y) => data[(page * pageHeight + y * scale) * width + x * scale] > 127),
    );
    if (!numbers.every(Number.isFinite)) throw new Error("one of its pictures has no number at the top left");
    return numbers;
  } catch (error) {
    throw fileError("read", path, error);
  }
}

function play(game: Game, mode: number, isInfinite: boolean, frames: number): number[] {
  const machine = game.start();
  const presses = [...(isInfinite ? ["menu" as const] : []), ...new Array<"a">(mode).fill("a")];
  const input = [...new Array(START_UP_FRAMES).fill(0), ...presses.flatMap((button) => [buttonMask(button), 0])];
  for (const buttons of input) machine.step(buttons);
  const scale = SCREEN_WIDTH / PICTURE_WIDTH;
  return Array.from({ length: frames }, () => {
    machine.step(0);
    const screen = machine.readScreen();
    return readNumber((x, y) => screen[scale * (y * SCREEN_WIDTH + x)] === 0xffff);
  });
}

async function compare(folder: string): Promise<void> {
  const game = openFirmware(readFirmware(join(folder, "Affine3D.bin")));
  const percent = (error: number): string => `${(100 * error).toFixed(1)}%`;
  const errors: number[] = [];
  console.log("| Mode | Console, µs | gbmeta, µs | Error |\n| --- | ---: | ---: | ---: |");
  for (const isInfinite of [false, true]) {
    for (const [mode, name] of MODES.entries()) {
      const label = isInfinite ? `${name}-infinite` : name;
      const recorded = await readRecording(join(folder, "pictures", `${label}.gif`));
      const [theirs, ours] = [recorded, play(game, mode, isInfinite, recorded.length)].map(median);
      errors.push(Math.abs(ours / theirs - 1));
      console.log(
        `| ${label} | ${theirs.toLocaleString("en")} | ${ours.toLocaleString("en")} | ${percent(ours / theirs - 1)} |`,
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
