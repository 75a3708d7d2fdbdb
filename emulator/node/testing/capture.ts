import { crc32 } from "node:zlib";
import { SCREEN_PIXELS } from "../../../core/screen.ts";
import { type ErrorRecord, GameFailure, InputError, recordError } from "../../board/errors.ts";
import type { Game, Machine } from "../../board/machine.ts";
import { MAX_CHECKSUMS } from "../../snapshot/checksums.ts";
import type { State } from "../../snapshot/expressions/states.ts";
import { paintMasks, screenPicture } from "../../snapshot/picture.ts";
import type { Origin, Plan } from "../../snapshot/plans/plan.ts";
import {
  type BrokenRule,
  type PlanHost,
  PlanRunner,
  type Position,
  type SeenFrame,
  type Snapshot,
} from "../../snapshot/plans/plan-runner.ts";
import { recordTake, type Take } from "../../snapshot/plans/take.ts";
import type { Region } from "../../snapshot/scenario.ts";

const MAX_PRINTED = 2000;

/** What a run showed, as far as it got. Its warnings are sent as they come, so that a hang does not lose them. */
export interface Capture {
  snapshots: Snapshot[];
  checksums?: Uint32Array;
  /** The first frame whose checksum is not the expected one. */
  firstChanged?: SeenFrame & { states: State[] };
  printed: string;
  broken?: BrokenRule;
  crash?: ErrorRecord;
  /** The step and the frame in which it crashed. */
  crashPlace?: Origin & Position;
  take?: Take;
}

export interface CaptureWishes {
  /** Asks for each frame's checksum. */
  everyFrame?: { expected?: Uint32Array };
  wantsTake?: boolean;
}

/** Plays a plan to its end, its first broken rule or a crash. */
export function capturePlan(game: Game, plan: Plan, host: PlanHost, { everyFrame, wantsTake }: CaptureWishes): Capture {
  const capture: Capture = { snapshots: [], printed: "" };
  const onPrint = (text: string): void => {
    capture.printed = (capture.printed + text).slice(-MAX_PRINTED);
  };
  const checksums: number[] = [];
  const checksumOf = maskedChecksum(plan.masks);
  const keepChecksum = (runner: PlanRunner): void => {
    if (checksums.length === MAX_CHECKSUMS) {
      throw new InputError(
        `"everyFrame" keeps at most ${MAX_CHECKSUMS} frames. End the scenario sooner, or turn it off.`,
      );
    }
    const checksum = checksumOf(runner.session.machine);
    if (checksum !== (everyFrame?.expected?.[checksums.length] ?? checksum))
      capture.firstChanged ??= { ...runner.look(), states: runner.findStates() };
    checksums.push(checksum);
  };
  let runner: PlanRunner | undefined;
  const [take, hooks] = wantsTake ? recordTake(host.machine?.card, () => runner as PlanRunner) : [];
  capture.take = take;
  try {
    const afterFrame = everyFrame && ((): void => runner && keepChecksum(runner));
    runner = new PlanRunner(game, plan, { ...host, ...hooks, machine: { ...host.machine, onPrint }, afterFrame });
    capture.snapshots = runner.snapshots;
    runner.play();
    capture.broken = runner.broken;
    runner.session.finish();
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
    capture.crash = recordError(error);
    capture.crashPlace = runner && { ...runner.currentOrigin, ...runner.position, frame: error.frame };
  }
  if (everyFrame) capture.checksums = Uint32Array.from(checksums);
  return capture;
}

/** Gives the checksum that `everyFrame` keeps of a machine's picture. */
export function maskedChecksum(masks: readonly Region[] = []): (machine: Machine) => number {
  const masked = screenPicture(new Uint16Array(SCREEN_PIXELS));
  return (machine) => {
    machine.readScreen(masked.pixels);
    paintMasks(masked, masks, 0);
    return crc32(masked.pixels);
  };
}
