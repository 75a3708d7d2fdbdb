// `npm run compat -- DIR`: plays each game in DIR, prints a verdict for it, and draws contact sheets.
import { mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, CommanderError } from "commander";
import { InputError } from "../emulator/board/errors.ts";
import { frameCount, wholeNumber } from "../emulator/node/commands/option-values.ts";
import { writeAtomically } from "../emulator/node/files/atomic-file.ts";
import { fileError } from "../emulator/node/files/file-error.ts";
import { loadBundle } from "../emulator/node/loading/load-bundle.ts";
import { locateGame } from "../emulator/node/loading/locate-game.ts";
import { readInput } from "../emulator/node/loading/read-input.ts";
import { drawContactSheet, type SheetRow } from "../emulator/node/pictures/contact-sheet.ts";
import { MAX_FRAME, parseInputScript } from "../emulator/playback/input-script.ts";
import { openGame } from "../emulator/playback/open-game.ts";
import { checkGame, type Finding, type Trial } from "./compat/check-game.ts";
import { WANDERING_INPUT } from "./compat/wandering-input.ts";

const GAMES_PER_SHEET = 10;

/** A demo may ignore input. Any other verdict points at a fault, in the game or in the emulator. */
const PASSING: readonly Finding["verdict"][] = ["responds", "ignores input"];

interface Options {
  frames: number;
  interpreted: number;
  input?: string;
  out?: string;
}

async function checkFolder(folder: string, chosen: string[], options: Options): Promise<void> {
  const names = chosen.length > 0 ? chosen : listGames(folder);
  const input = options.input === undefined ? WANDERING_INPUT : parseInputScript(readInput(options.input, "--input"));
  const trial = { frames: options.frames, interpretedFrames: options.interpreted, input };
  const out = options.out ?? mkdtempSync(join(tmpdir(), "gbmeta-compat-"));
  const verdicts: Finding["verdict"][] = [];
  for (let first = 0; first < names.length; first += GAMES_PER_SHEET) {
    const rows: SheetRow[] = [];
    for (const name of names.slice(first, first + GAMES_PER_SHEET)) {
      const { verdict, notes, shots } = await checkPath(join(folder, name), trial);
      console.log(`${name.padEnd(28)} ${[verdict, ...notes].join("  ")}`);
      verdicts.push(verdict);
      rows.push({ caption: `${name}: ${verdict}`, shots });
    }
    writeAtomically(join(out, `sheet-${first / GAMES_PER_SHEET + 1}.png`), await drawContactSheet(rows));
  }
  const totals = [...new Set(verdicts)].map((kind) => `${kind}: ${verdicts.filter((other) => other === kind).length}`);
  console.log(`\n${totals.join(", ")}. The contact sheets are in ${out}`);
  process.exitCode = verdicts.every((verdict) => PASSING.includes(verdict)) ? 0 : 1;
}

function listGames(folder: string): string[] {
  try {
    const names = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => !entry.name.startsWith(".") && (!entry.isFile() || /\.(bin|zip)$/i.test(entry.name)))
      .map((entry) => entry.name);
    if (names.length === 0) throw new Error("it holds no game folder, .bin or .zip");
    return names.sort();
  } catch (error) {
    throw fileError("check", folder, error);
  }
}

async function checkPath(path: string, trial: Trial): Promise<Finding> {
  try {
    return checkGame(await openGame(await loadBundle(locateGame(path))), trial);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { verdict: "fails", notes: [error.message], shots: [] };
  }
}

try {
  // npm runs scripts in the package's folder, and says where it was started.
  process.chdir(process.env.INIT_CWD ?? ".");
  await new Command("npm run compat --")
    .argument("<dir>", "a folder of games: each a folder, a .bin or a .zip")
    .argument("[names...]", "check only these")
    .option("--frames <n>", "how many frames to play", frameCount, 600)
    .option("--interpreted <n>", "how many of them to compare with the interpreter's", wholeNumber(0, MAX_FRAME), 150)
    .option("--input <script>", "buttons by frame, or @file, in place of the built-in script")
    .option("--out <dir>", "where the contact sheets go; a new temporary folder by default")
    .action(checkFolder)
    .exitOverride()
    .parseAsync();
} catch (error) {
  if (error instanceof InputError) console.error(error.message);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
