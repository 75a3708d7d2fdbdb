/**
 * The one rule for when a compiled game has hung, all in emulated time. A game that has begun its frame loop and then
 * stops reading the buttons is in a stall. It has hung once a stall has gone 30 s with no sign of life: a change of
 * picture, lights or sound, a printed byte, or a write to the card.
 */
import type { ButtonMask } from "../board/buttons.ts";
import { GameFailure } from "../board/errors.ts";
import type { Activity, Machine } from "../board/machine.ts";
import { sameValues } from "../board/same-values.ts";

/** Longer than a game would think or pause with nothing to show for it. */
const FROZEN_MS = 30_000;
/** A stall that is still alive this long after the run is taken to be meant, like a closing animation. */
const PLAY_ON_MS = 60_000;
/**
 * A frozen game's last note sounds for ever, and so does its last buffer of music. Neither is a sign of life, though
 * the buffer measures up to a fifth more or less by where a frame cuts it.
 */
const SOUND_TOLERANCE = 0.2;

type Watched = Pick<
  Machine,
  "step" | "frame" | "activity" | "readScreen" | "readLights" | "cardRevision" | "debug" | "finish"
>;

/** What the game showed at the end of one frame. */
interface Signs {
  frame: number;
  screen: Uint16Array;
  lights: Uint8Array;
  cardRevision: number;
  printedBytes: number;
  /** How fast the speaker moved, which follows both pitch and volume. */
  soundRate: number;
}

/** Steps a machine, and fails a game that has hung. Its frames go on ending by time, so nothing else would tell. */
export class FreezeWatch {
  /** In a stall, the last sign of life. */
  private lastSign: Signs | undefined;
  private lifelessMs = 0;

  /** `name` is what the message calls the game. */
  constructor(
    private readonly machine: Watched,
    private readonly name: string,
  ) {}

  step(buttons: ButtonMask): number {
    const travelBefore = this.machine.activity?.speakerTravel ?? 0;
    const durationMs = this.machine.step(buttons);
    const { activity } = this.machine;
    if (activity?.isStalled) this.extendStall(this.readSigns(activity, travelBefore, durationMs), durationMs);
    else this.lastSign = undefined;
    return durationMs;
  }

  /** Ends a run. If that is in a stall, it plays on to learn whether the game comes out of it. */
  finish(): void {
    this.machine.finish?.();
    for (let playedMs = 0; this.lastSign && playedMs < PLAY_ON_MS; ) playedMs += this.step(0);
  }

  private readSigns({ printedBytes, speakerTravel }: Activity, travelBefore: number, durationMs: number): Signs {
    const { machine } = this;
    const { frame, cardRevision } = machine;
    const soundRate = (speakerTravel - travelBefore) / durationMs;
    return { frame, screen: machine.readScreen(), lights: machine.readLights(), cardRevision, printedBytes, soundRate };
  }

  private extendStall(signs: Signs, durationMs: number): void {
    if (!this.lastSign || showsLife(this.lastSign, signs)) {
      this.lastSign = signs;
      this.lifelessMs = 0;
      return;
    }
    this.lifelessMs += durationMs;
    if (this.lifelessMs < FROZEN_MS) return;
    const { frame } = this.lastSign;
    const message =
      `${this.name} hung in frame ${frame}: for ${FROZEN_MS / 1000} s of play it did not read the buttons, print, ` +
      "write to its card, or change its picture, lights or sound. Look for an endless loop.";
    throw new GameFailure(this.machine.debug?.withStack(message) ?? message, frame);
  }
}

function showsLife(before: Signs, now: Signs): boolean {
  return (
    now.cardRevision !== before.cardRevision ||
    now.printedBytes !== before.printedBytes ||
    Math.abs(now.soundRate - before.soundRate) > SOUND_TOLERANCE * before.soundRate ||
    !sameValues(now.lights, before.lights) ||
    !sameValues(now.screen, before.screen)
  );
}
