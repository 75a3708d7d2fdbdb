// Counts the frames that take longer than the game means them to. The official library says what it means as each frame
// starts. Any other program's pace is inferred: one that waits for its turn has frames of the same whole number of ms.
import { counted } from "../board/wording.ts";

/** So many like frames set the first pace, and so many change it. Fewer, if they are longer, are overruns. */
const FRAMES_TO_SET_PACE = 3;
const FRAMES_TO_CHANGE_PACE = 8;
/** Interrupts move a frame's start by this much. */
const JITTER_MS = 0.05;

interface Tally {
  count: number;
  worstFrame: number;
  worstMs: number;
  /** What the worst frame should have taken. */
  budgetMs: number;
}

export class Overruns {
  readonly state = {
    tally: { count: 0, worstFrame: 0, worstMs: 0, budgetMs: 0 } as Tally,
    isReported: false,
    /** 0 until it is known. */
    paceMs: 0,
    /** The library's `millis()` when it last started a frame. */
    startMillis: 0,
    /** The latest frames of one whole length, and the tally from before them. */
    streak: { ms: 0, frames: 0, tallyBefore: undefined as Tally | undefined },
  };

  /** `onWorst` hears of each frame that is the worst so far, as it ends. */
  constructor(private readonly onWorst: (frame: number) => void) {}

  get warning(): string | undefined {
    const { count, worstFrame, worstMs, budgetMs } = this.state.tally;
    if (count === 0) return undefined;
    const worst = `${count === 1 ? "It" : "The worst"} was frame ${worstFrame}, at ${Math.round(worstMs)} ms`;
    return `${counted(count, "frame")} overran the game's ${budgetMs} ms. ${worst}. See why with gbmeta profile.`;
  }

  /** The library starts a frame once `millis()` is past the last one's budget, so an ordinary frame lasts 1 ms more. */
  noteLibraryFrame(frame: number, millis: number, budgetMs: number): void {
    const { state } = this;
    const ms = millis - state.startMillis;
    if (state.paceMs > 0 && ms > state.paceMs + 1) this.count(frame, ms);
    state.startMillis = millis;
    state.paceMs = budgetMs;
  }

  noteOtherFrame(frame: number, ms: number): void {
    const { state } = this;
    const { streak } = state;
    const wholeMs = Math.abs(ms - Math.round(ms)) <= JITTER_MS ? Math.round(ms) : 0;
    if (wholeMs !== streak.ms) Object.assign(streak, { ms: wholeMs, frames: 0, tallyBefore: { ...state.tally } });
    const isNewPace = ++streak.frames === (state.paceMs === 0 ? FRAMES_TO_SET_PACE : FRAMES_TO_CHANGE_PACE);
    if (isNewPace && wholeMs > 0) {
      state.paceMs = wholeMs;
      Object.assign(state.tally, streak.tallyBefore);
    } else if (state.paceMs > 0 && ms > state.paceMs + 1 + JITTER_MS) this.count(frame, ms);
  }

  /** Another program is starting. */
  forgetPace(): void {
    this.state.paceMs = 0;
  }

  private count(frame: number, ms: number): void {
    const { tally, paceMs } = this.state;
    tally.count++;
    if (ms - paceMs <= tally.worstMs - tally.budgetMs) return;
    Object.assign(tally, { worstFrame: frame, worstMs: ms, budgetMs: paceMs });
    this.onWorst(frame);
  }
}
