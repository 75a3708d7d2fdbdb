/** A gap this long between two ticks is a stall or a hidden tab: its time is dropped, not made up. */
const STALL_MS = 100;
/** Absorbs the rounding in a display's timestamps, so that a frame due at a tick is not put off to the next. */
const EARLY_MS = 0.01;

/**
 * Steps a machine at its own pace, whatever the display's refresh rate. Each step returns its emulated length, and
 * the next is due that much later than this one was due, so lateness never adds up. It has no timer of its own.
 */
export class Scheduler {
  /** Emulated time per unit of real time: above 1 is fast-forward. */
  speed = 1;
  private dueMs: number | undefined;

  constructor(
    private readonly step: () => number,
    private readonly now: () => number,
  ) {}

  /** Runs the frames that are due, or will be within `leadMs`, and returns how many that was. */
  tick(leadMs: number = 0): number {
    const nowMs = this.now();
    if (this.dueMs === undefined || nowMs - this.dueMs > STALL_MS) this.dueMs = nowMs;
    let frames = 0;
    while (this.dueMs <= nowMs + leadMs + EARLY_MS) {
      this.dueMs += this.step() / this.speed;
      frames++;
      // A machine that cannot keep up runs slowly rather than hold on to its host.
      if (this.now() - nowMs > STALL_MS) break;
    }
    return frames;
  }

  /** How long a host may sleep before the next tick. */
  get msUntilDue(): number {
    return this.dueMs === undefined ? 0 : Math.max(0, this.dueMs - this.now());
  }

  /** Forgets the pace, after a pause or a jump: the next tick runs one frame at once. */
  restart(): void {
    this.dueMs = undefined;
  }
}
