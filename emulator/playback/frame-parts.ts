import type { Machine } from "../board/machine.ts";

/** What the console showed for some of a frame. */
export interface FramePart {
  readonly screen: Uint16Array;
  readonly lights: Uint8Array;
  readonly ms: number;
}

/** Keeps the pictures from inside a long frame, so that they can be shown at their times once it has ended. */
export class FrameParts {
  private parts: FramePart[] = [];
  private source: { machine: Machine; frame: number } | undefined;

  /** Serves as `MachineOptions.onLongFrame`. */
  readonly note = (machine: Machine, elapsedMs: number): void => {
    const { source } = this;
    const goesOn = source?.machine === machine && source.frame === machine.frame + 1 && elapsedMs > this.elapsedMs;
    if (!goesOn) this.parts = [];
    this.source = { machine, frame: machine.frame + 1 };
    this.parts.push({ screen: machine.readScreen(), lights: machine.readLights(), ms: elapsedMs - this.elapsedMs });
  };

  /** Those of the frame that `machine` has just ended, and the ms that are left for its last picture. */
  take(machine: Machine, durationMs: number): { parts: FramePart[]; lastMs: number } {
    if (this.source?.machine !== machine || this.source.frame !== machine.frame) this.parts = [];
    const taken = { parts: this.parts, lastMs: durationMs - this.elapsedMs };
    this.parts = [];
    return taken;
  }

  private get elapsedMs(): number {
    return this.parts.reduce((sum, { ms }) => sum + ms, 0);
  }
}
