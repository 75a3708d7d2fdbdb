import { resolve } from "node:path";
import type { CardOverlay } from "../../board/card.ts";
import { InputError, reviveError } from "../../board/errors.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { SetUpChoices } from "../../board/machine.ts";
import { isScenarioPath } from "../../snapshot/scenario.ts";
import { AtomicFile, writeAtomically } from "../files/atomic-file.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { type GameLocation, gameLabel, locateGame } from "../loading/locate-game.ts";
import { readInput } from "../loading/read-input.ts";
import { frameChecksum } from "../pictures/frame-checksum.ts";
import { encodeFramePng } from "../pictures/png.ts";
import type { SaveSession } from "../saves/save-session.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import { exitOnSignals, finallyOrAtExit } from "../terminal/signals.ts";
import type { Replay } from "../testing/read-replay.ts";
import type { RunJob, RunNote, RunResult } from "./run.worker.ts";

type RunPool = SupervisedPool<RunJob, RunResult, RunNote>;

export interface RunOptions extends SetUpChoices {
  frames?: number;
  input?: string;
  seed?: number;
  sd?: string;
  saveDir?: string;
  screenshot?: string;
  scale: number;
  gif?: string;
  wav?: string;
  dumpRam?: string;
  json?: boolean;
  coldBoot?: boolean;
  interpret?: boolean;
  without?: string[];
}

export async function run(game: string, given: RunOptions): Promise<void> {
  exitOnSignals();
  const replay = isScenarioPath(game) ? await readScenario(game, given) : undefined;
  if (!replay && given.frames === undefined) {
    throw new InputError("Say how many frames to run, such as --frames 100, or give a scenario.");
  }
  const options = { ...replay?.choices, ...given, seed: given.seed ?? replay?.seed, sd: given.sd ?? replay?.sd };
  const location = replay?.game ?? locateGame(game);
  if (options.dumpRam) checkRamDump(options.dumpRam, location);
  const input = replay ? { plan: replay.plan, pictures: replay.pictures } : readInput(options.input ?? "", "--input");
  const pool: RunPool = new SupervisedPool("run");
  try {
    const result = await play(pool, location, input, options);
    await writeOutputs(result, options);
    if (result.failure) throw reviveError(result.failure);
    process.stdout.write(`${options.json ? JSON.stringify(summarize(result)) : describe(result)}\n`);
    const { folder } = result.setUp ?? {};
    if (!options.json && options.folder === undefined && folder !== undefined) {
      process.stdout.write(`${describeGuess(folder)} To choose, give --folder.\n`);
    }
  } finally {
    await pool.close();
  }
}

async function readScenario(path: string, { input }: RunOptions): Promise<Replay> {
  if (input !== undefined) throw new InputError(`${path} has its own input. Leave out --input, or name the game.`);
  return (await import("../testing/read-replay.ts")).readReplay(resolve(path));
}

function checkRamDump(path: string, game: GameLocation): void {
  if (game.kind === "cart") {
    throw new InputError(
      `--dump-ram needs a compiled game, and ${gameLabel(game)} is a cart, which has no emulated RAM.`,
    );
  }
  if (resolve(path) === game.path)
    throw new InputError(`--dump-ram ${path} would replace the game. Name another file.`);
}

/** Runs the game, and writes what comes out of it on the way: the GIF, the sound and the saves. */
async function play(
  pool: RunPool,
  location: GameLocation,
  input: RunJob["input"],
  options: RunOptions,
): Promise<RunResult> {
  const { frames, seed, usb, coldBoot, interpret, without, scale } = options;
  const bundle = await loadBundle(location);
  const saves = await openSaves(location, bundle, options);
  const { card, folder } = saves ?? { card: await readCard(options), folder: options.folder };
  const [gif, wav] = [options.gif, options.wav].map((path) => (path === undefined ? undefined : new AtomicFile(path)));
  const job: RunJob = {
    bundle,
    frames,
    input,
    machine: { seed, card, folder, usb, coldBoot, interpret, without, sound: wav !== undefined },
    gif: gif && { ...gif.opened, scale },
    wav: wav?.opened,
    reportSaves: saves !== undefined,
  };
  const onNote = (note: RunNote): void => {
    if (typeof note === "string") process.stderr.write(note);
    else saves?.keep(note);
  };
  const running = pool.run(job, { name: gameLabel(location), onNote });
  const result = await finallyOrAtExit(running, () => saves?.finish()).finally(() => saves?.release());
  gif?.commit();
  wav?.commit();
  return result;
}

async function readCard({ sd }: RunOptions): Promise<CardOverlay | undefined> {
  return sd === undefined ? undefined : (await import("../saves/card-folders.ts")).readCardFolders({ sd });
}

async function openSaves(
  game: GameLocation,
  bundle: GameBundle,
  options: RunOptions,
): Promise<SaveSession | undefined> {
  const { saveDir, sd, folder } = options;
  if (saveDir === undefined) return undefined;
  const { SaveSession } = await import("../saves/save-session.ts");
  const onLost = ({ message }: Error): never => {
    process.stderr.write(`error: ${message}\n`);
    process.exit(2);
  };
  return SaveSession.open(game, bundle, { saveDir, sd, folder, onLost });
}

async function writeOutputs(result: RunResult, options: RunOptions): Promise<void> {
  if (options.screenshot) writeAtomically(options.screenshot, await encodeFramePng(result.screen, options.scale));
  if (options.dumpRam && result.ram) writeAtomically(options.dumpRam, result.ram);
}

function summarize({
  frames,
  emulatedMs,
  wallMs,
  screen,
  instructions,
  instructionsReached,
  setUp,
}: RunResult): object {
  const rounded = (ms: number): number => Math.round(ms * 1000) / 1000;
  return {
    frames,
    emulatedMs: rounded(emulatedMs),
    wallMs: rounded(wallMs),
    crc32: frameChecksum(screen),
    instructions,
    instructionsReached,
    ...setUp,
  };
}

function describe({ frames, emulatedMs, wallMs, screen }: RunResult): string {
  const emulated = `${frames} ${frames === 1 ? "frame" : "frames"}, ${(emulatedMs / 1000).toFixed(2)} s of play`;
  return `${emulated}, in ${wallMs.toFixed(0)} ms. Last frame: crc32 ${frameChecksum(screen)}`;
}

function describeGuess(folder: string): string {
  return folder === ""
    ? "The game made no folder on its card, so its files went in the root."
    : `The game's files went in /${folder}, which it made on its card.`;
}
