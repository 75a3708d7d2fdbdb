import type { CardOverlay } from "../../board/card.ts";
import { InputError, reviveError } from "../../board/errors.ts";
import type { FolderCard } from "../card-folders.ts";
import { AtomicFile, writeAtomically } from "../files.ts";
import { frameChecksum } from "../frame-checksum.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { type GameLocation, gameLabel, locateGame } from "../loading/locate-game.ts";
import { encodeFramePng } from "../png.ts";
import { readInput } from "../read-input.ts";
import { exitOnSignals } from "../signals.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import type { RunJob, RunNote, RunResult } from "./run.worker.ts";

export interface RunOptions {
  frames: number;
  input?: string;
  seed: number;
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
}

export async function run(game: string, options: RunOptions): Promise<void> {
  exitOnSignals();
  const location = locateGame(game);
  if (options.dumpRam && location.kind === "cart") {
    throw new InputError(`--dump-ram needs a compiled game, and ${game} is a cart, which has no emulated RAM.`);
  }
  const { frames, seed, coldBoot, interpret } = options;
  const input = readInput(options.input ?? "", "--input");
  const pool = new SupervisedPool<RunJob, RunResult, RunNote>("run");
  try {
    const bundle = await loadBundle(location);
    const { card, keep } = await openCard(location, options);
    const machine = { seed, card, coldBoot, interpret, sound: options.wav !== undefined };
    const gifFile = options.gif === undefined ? undefined : new AtomicFile(options.gif);
    const gif = gifFile && { descriptor: gifFile.descriptor, path: gifFile.path, scale: options.scale };
    const wavFile = options.wav === undefined ? undefined : new AtomicFile(options.wav);
    const wav = wavFile && { descriptor: wavFile.descriptor, path: wavFile.path };
    let saves: CardOverlay = new Map();
    const result = await pool
      .run(
        { bundle, frames, input, machine, gif, wav, reportSaves: keep !== undefined },
        {
          name: gameLabel(location),
          onNote: (note) => {
            if (typeof note === "string") process.stderr.write(note);
            else saves = note;
          },
        },
      )
      .finally(() => keep?.(saves));
    gifFile?.commit();
    wavFile?.commit();
    await writeOutputs(result, options);
    if (result.failure) throw reviveError(result.failure);
    process.stdout.write(`${options.json ? JSON.stringify(summarize(result)) : describe(result)}\n`);
  } finally {
    await pool.close();
  }
}

async function openCard(location: GameLocation, { sd, saveDir }: RunOptions): Promise<Partial<FolderCard>> {
  if (sd === undefined && saveDir === undefined) return {};
  const { openFolderCard } = await import("../card-folders.ts");
  return openFolderCard({ sd, saveDir }, location.path);
}

async function writeOutputs(result: RunResult, options: RunOptions): Promise<void> {
  if (options.screenshot) writeAtomically(options.screenshot, await encodeFramePng(result.screen, options.scale));
  if (options.dumpRam && result.ram) writeAtomically(options.dumpRam, result.ram);
}

function summarize({ frames, emulatedMs, wallMs, screen, instructions }: RunResult): object {
  const rounded = (ms: number): number => Math.round(ms * 1000) / 1000;
  return {
    frames,
    emulatedMs: rounded(emulatedMs),
    wallMs: rounded(wallMs),
    crc32: frameChecksum(screen),
    instructions,
  };
}

function describe({ frames, emulatedMs, wallMs, screen }: RunResult): string {
  const emulated = `${frames} ${frames === 1 ? "frame" : "frames"}, ${(emulatedMs / 1000).toFixed(2)} s of play`;
  return `${emulated}, in ${wallMs.toFixed(0)} ms. Last frame: crc32 ${frameChecksum(screen)}`;
}
