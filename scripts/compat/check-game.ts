import { crc32 } from "node:zlib";
import { GameFailure } from "../../emulator/board/errors.ts";
import type { Game, MachineOptions } from "../../emulator/board/machine.ts";
import { SHOTS_PER_ROW } from "../../emulator/node/pictures/contact-sheet.ts";
import type { InputScript } from "../../emulator/playback/input-script.ts";

export interface Trial {
  frames: number;
  /** How many of the frames are run again on the interpreter, which is much slower. */
  interpretedFrames: number;
  input: Pick<InputScript, "buttonsAt">;
}

export interface Finding {
  verdict: "responds" | "ignores input" | "blank" | "fails" | "unrepeatable" | "interpreter differs";
  notes: string[];
  shots: Uint16Array[];
}

/** A checksum for each frame that finished: of the screen, and of that with the sound, the lights and RAM. */
interface Run {
  screens: number[];
  states: number[];
  shots: Uint16Array[];
  failure?: string;
}

/** Plays a game under the input twice, once more on the interpreter, and once with no input, and compares the runs. */
export function checkGame(game: Game, { frames, interpretedFrames, input }: Trial): Finding {
  const notes: string[] = [];
  const run = play(game, frames, input, { onWarning: (warning) => notes.push(warning) });
  const finding = (verdict: Finding["verdict"], ...causes: string[]): Finding => ({
    verdict,
    notes: [...causes, ...notes],
    shots: run.shots,
  });
  if (run.failure) return finding("fails", run.failure);
  const unrepeatable = firstDifference(run, play(game, frames, input), frames);
  if (unrepeatable) return finding("unrepeatable", `Two runs first differ in frame ${unrepeatable}.`);
  const compared = Math.min(frames, interpretedFrames);
  const mistranslated = firstDifference(run, play(game, compared, input, { interpret: true }), compared);
  if (mistranslated) return finding("interpreter differs", `The runs first differ in frame ${mistranslated}.`);
  if (run.shots.every((shot) => shot.every((pixel) => pixel === shot[0]))) return finding("blank");
  return finding(showsOtherFrames(game, run) ? "responds" : "ignores input");
}

function play(game: Game, frames: number, input: Trial["input"], options: MachineOptions = {}): Run {
  const machine = game.start({ ...options, sound: true, failOnFreeze: true });
  const run: Run = { screens: [], states: [], shots: [] };
  try {
    while (machine.frame < frames) {
      machine.step(input.buttonsAt(machine.frame + 1));
      const screen = machine.readScreen();
      const screenSum = crc32(screen);
      const rest = [machine.takeSound(), machine.readLights(), machine.processor?.readRam()];
      run.screens.push(screenSum);
      run.states.push(rest.reduce((sum, bytes) => (bytes?.length ? crc32(bytes, sum) : sum), screenSum));
      if (machine.frame >= frameOfShot(run.shots.length, frames)) run.shots.push(screen);
    }
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
    run.failure = error.message;
    run.shots.push(machine.readScreen());
  }
  return run;
}

/** The first shot is taken early, to show the title, and the last at the end. */
function frameOfShot(index: number, frames: number): number {
  return (frames * (index === 0 ? 0.2 : index)) / (SHOTS_PER_ROW - 1);
}

function firstDifference(one: Run, other: Run, frames: number): number | undefined {
  const index = one.states.slice(0, frames).findIndex((state, i) => state !== other.states[i]);
  return index < 0 ? undefined : index + 1;
}

/** Whether the game, left alone, ever shows something other than it did in the run. */
function showsOtherFrames(game: Game, { screens }: Run): boolean {
  const machine = game.start();
  try {
    return screens.some((screen) => {
      machine.step(0);
      return crc32(machine.readScreen()) !== screen;
    });
  } catch (error) {
    if (error instanceof GameFailure) return true;
    throw error;
  }
}
