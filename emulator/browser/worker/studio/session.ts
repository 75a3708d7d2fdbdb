import type { GameBundle } from "../../../board/game-bundle.ts";
import type { Checkpoint } from "../../../board/machine.ts";
import { type Recording, RewindableRun } from "../../../playback/rewindable-run.ts";
import type { Moment } from "../../../playback/sparse-history.ts";
import type { GameView } from "../../../snapshot/expressions/expression.ts";
import { FrameLoop } from "../frame-loop.ts";
import { report } from "../serve.ts";
import { openTraceable } from "./open-traceable.ts";
import { PrintRelay } from "./print-relay.ts";
import { WatchHistory } from "./watch-history.ts";

const SIGN_OF_LIFE_MS = 100;

/** The run that the studio's worker holds, for its commands to work on. */
export class StudioSession {
  readonly loop: FrameLoop = new FrameLoop();
  private readonly prints = new PrintRelay();
  /** Absent until a game has started. */
  run: RewindableRun | undefined;
  private history: WatchHistory | undefined;
  private lastHeardMs = 0;

  async replay(bundle: GameBundle, recording: Recording, frame: number, shortcut?: Moment<Checkpoint>): Promise<void> {
    this.loop.leave();
    this.run = undefined;
    this.announce(0, false);
    this.history = new WatchHistory(await openTraceable(bundle), recording.card);
    this.run = new RewindableRun(this.history.game, recording, {
      sound: true,
      shortcut,
      onLongFrame: this.loop.longFrames.note,
      onReplay: (replayed, runBefore) => this.announce(replayed, runBefore),
      onPrint: (text, from) => this.prints.print(text, from),
      onWarning: (message, from) => report({ type: "warning", frame: from, message }),
    });
    this.seek(frame);
  }

  seek(frame: number): void {
    const run = this.running();
    this.loop.attempt(() => run.seek(frame));
    this.loop.follow(run);
  }

  /** What expressions see of the frame that the game is at. */
  observe(): GameView {
    const { machine } = this.running();
    return (this.history as WatchHistory).observe(machine);
  }

  /** Visits other frames, and comes back. */
  detour<Result>(visit: (run: RewindableRun) => Result): Result {
    const run = this.running();
    const { frame } = run.machine;
    try {
      return visit(run);
    } finally {
      this.seek(frame);
    }
  }

  private running(): RewindableRun {
    if (!this.run) throw new Error("No game is running.");
    return this.run;
  }

  /** A message costs about as much as a frame, so frames that are known to end send only the odd sign of life. */
  private announce(frame: number, runBefore: boolean): void {
    if (runBefore && performance.now() - this.lastHeardMs < SIGN_OF_LIFE_MS) return;
    this.lastHeardMs = performance.now();
    report({ type: "entering", frame });
  }
}
