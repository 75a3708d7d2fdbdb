import type { ButtonMask } from "../board/buttons.ts";
import { GameFailure } from "../board/errors.ts";
import type { Machine } from "../board/machine.ts";

/** Longer than a game would think or pause behind a picture that stands still. */
const FROZEN_MS = 30_000;
/** A program that reads the buttons only as it starts, draws and rests is not a game that has frozen. */
const START_UP_FRAMES = 25;

/** A stretch of frames in which the game has given no sign of life. */
interface Stall {
  firstFrame: number;
  screen: Uint16Array;
  cardRevision: number;
  lengthMs: number;
}

/**
 * Steps a machine, and fails a game that stops reading its buttons for good. Frames go on ending by time then, so
 * nothing else would tell it from a game that is being played.
 */
export class FreezeWatch {
  private framesPlayed = 0;
  private stall: Stall | undefined;

  /** `name` is what the message calls the game. */
  constructor(
    private readonly machine: Pick<Machine, "step" | "frame" | "timedOut" | "readScreen" | "cardRevision">,
    private readonly name: string,
  ) {}

  step(buttons: ButtonMask): number {
    const durationMs = this.machine.step(buttons);
    if (!this.machine.timedOut) {
      this.framesPlayed++;
      this.stall = undefined;
    } else if (this.framesPlayed >= START_UP_FRAMES) this.extendStall(durationMs);
    return durationMs;
  }

  /** Ends a run. If that is in a stall, it plays on to learn whether the game comes out of it. */
  finish(): void {
    const { stall } = this;
    while (stall && this.stall === stall) this.step(0);
  }

  private extendStall(durationMs: number): void {
    const { frame, cardRevision } = this.machine;
    const screen = this.machine.readScreen();
    const { stall } = this;
    if (stall?.cardRevision !== cardRevision || screen.some((pixel, index) => pixel !== stall.screen[index])) {
      this.stall = { firstFrame: frame, screen, cardRevision, lengthMs: 0 };
      return;
    }
    stall.lengthMs += durationMs;
    if (stall.lengthMs < FROZEN_MS) return;
    throw new GameFailure(
      `${this.name} hung in frame ${stall.firstFrame}: for ${FROZEN_MS / 1000} s of play it did not read the ` +
        "buttons, change the picture or write to its card. Look for an endless loop.",
      stall.firstFrame,
    );
  }
}
