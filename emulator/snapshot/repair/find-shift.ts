// Looks for the one shift that makes a recording pass again, by playing the likely ones.
import { SCREEN_PIXELS } from "../../../core/screen.ts";
import type { Game, Machine } from "../../board/machine.ts";
import { KnownPicture } from "../observing/screen-watch.ts";
import { attempt } from "../plans/clues.ts";
import type { Action, Plan } from "../plans/plan.ts";
import { type PlanHost, PlanRunner } from "../plans/plan-runner.ts";
import { candidateShifts, type Symptoms } from "./candidates.ts";
import { actionsOf, type FixedRecording, heldAcross, type Shift, shifted } from "./recording.ts";

/** How far past the failure to look for the end of what the game has gained: a minute of most games. */
const LOOK_AHEAD_FRAMES = 1500;
const MAX_OFFSETS = 4;

export interface RepairHost extends PlanHost {
  /** Every baseline, by name. */
  pictures: ReadonlyMap<string, Uint16Array>;
  /** With `everyFrame`: the stored checksums, and how one is made. */
  everyFrame?: { expected: Uint32Array; checksumOf(machine: Machine): number };
  hasTime(): boolean;
}

export interface Repair {
  shift: Shift;
  /** With `everyFrame`, those of the shifted recording. */
  checksums?: Uint32Array;
}

export type SearchResult = Repair | "none" | "out of time";

/** How far a recording got before a check failed or the game crashed. */
interface Trial {
  passed: boolean;
  lastGood: number;
  frame: number;
  /** The snapshot that did not match. */
  missed?: string;
  checksums: number[];
}

export class ShiftSearch {
  private readonly pictures: Map<string, KnownPicture>;

  constructor(
    private readonly game: Game,
    private readonly plan: Plan,
    private readonly recording: FixedRecording,
    private readonly host: RepairHost,
  ) {
    this.pictures = new Map([...host.pictures].map(([name, screen]) => [name, new KnownPicture(screen, plan.masks)]));
  }

  find(): SearchResult {
    const { recording, host } = this;
    for (const shift of candidateShifts(recording, this.examine())) {
      if (!host.hasTime()) return "out of time";
      const { passed, checksums } = this.play(shifted(recording, shift), shift.frames);
      if (passed && this.isIdle(shift)) return { shift, checksums: host.everyFrame && Uint32Array.from(checksums) };
    }
    return "none";
  }

  /** Holding a button for longer would also make up for a slower hero, so the new frames must pass without it too. */
  private isIdle(shift: Shift): boolean {
    if (shift.frames < 0 || this.host.everyFrame || !heldAcross(this.recording, shift.after)) return true;
    return this.play(shifted(this.recording, shift, 0), shift.frames).passed;
  }

  /** `offset` is by how much the frames are expected to move, from the first that is not as it was. */
  private play(recording: FixedRecording, offset: number): Trial {
    const trial: Trial = { passed: false, lastGood: 0, frame: 0, checksums: [] };
    const { everyFrame } = this.host;
    let firstChanged = Infinity;
    let isOnTrack = true;
    const afterFrame = ({ session }: PlanRunner): void => {
      const index = trial.frame++;
      if (!everyFrame) return;
      const checksum = everyFrame.checksumOf(session.machine);
      trial.checksums.push(checksum);
      if (checksum !== everyFrame.expected[index]) firstChanged = Math.min(firstChanged, index);
      if (index >= firstChanged + Math.max(offset, 0) && checksum !== everyFrame.expected[index - offset])
        isOnTrack = false;
    };
    const onCheck = ({ session }: PlanRunner, action: Action): void => {
      if (action.kind === "snapshot" && !this.pictures.get(action.name)?.isShownBy(session.machine)) {
        trial.missed = action.name;
        isOnTrack = false;
      } else trial.lastGood = trial.frame;
    };
    const ended = attempt(() => {
      const runner: PlanRunner = new PlanRunner(
        this.game,
        { ...this.plan, actions: actionsOf(recording) },
        {
          ...this.host,
          afterFrame: () => afterFrame(runner),
          onCheck: (action) => onCheck(runner, action),
          goesOn: () => isOnTrack,
        },
      );
      runner.play();
      trial.passed = isOnTrack && !runner.broken;
    });
    return ended ? trial : { ...trial, frame: trial.frame + 1 };
  }

  /** Plays the recording as it stands, then once more with no checks, to see what the pictures do. */
  private examine(): Symptoms {
    const { lastGood, frame: firstBad, missed = "" } = this.play(this.recording, 0);
    const { everyFrame } = this.host;
    const picture = this.pictures.get(missed);
    const changes: number[] = [];
    const offsets: number[] = [];
    let [before, now]: Uint16Array[] = [new Uint16Array(SCREEN_PIXELS), new Uint16Array(SCREEN_PIXELS)];
    const afterFrame = (machine: Machine): void => {
      [before, now] = [now, machine.readScreen(before)];
      changes.push(countChanges(before, now));
      const offset = machine.frame - firstBad;
      const checksum = everyFrame?.checksumOf(machine);
      if (checksum === undefined ? picture?.isShownBy(machine) : checksum === everyFrame?.expected[firstBad - 1]) {
        offsets.push(offset);
      }
      // Frames that were lost are no longer to be seen, but what followed them comes early.
      const early = offset === 0 && checksum !== undefined ? everyFrame?.expected.indexOf(checksum, firstBad) : -1;
      if (early !== undefined && early > 0) offsets.push(firstBad - 1 - early);
    };
    attempt(() => {
      const actions = actionsOf({ ...this.recording, checks: [] });
      const frameLimit = firstBad + LOOK_AHEAD_FRAMES;
      const host: PlanHost = { ...this.host, frameLimit, afterFrame: () => afterFrame(runner.session.machine) };
      const runner: PlanRunner = new PlanRunner(this.game, { actions }, host);
      runner.play();
      while (runner.position.played < frameLimit) runner.playOn();
    });
    offsets.sort((a, b) => Math.abs(a) - Math.abs(b));
    return { lastGood: Math.min(lastGood, firstBad - 1), firstBad, changes, offsets: offsets.slice(0, MAX_OFFSETS) };
  }
}

function countChanges(before: Uint16Array, now: Uint16Array): number {
  let count = 0;
  for (let i = 0; i < now.length; i++) if (before[i] !== now[i]) count++;
  return count;
}
