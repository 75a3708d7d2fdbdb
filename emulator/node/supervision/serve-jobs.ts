import { parentPort, workerData } from "node:worker_threads";
import { recordError } from "../../board/errors.ts";
import type { Game, Machine, MachineOptions } from "../../board/machine.ts";
import { refuseHugeArrays } from "../../playback/array-guard.ts";
import { Pulse, type WorkerMessage } from "./protocol.ts";
import { tuneEngine } from "./tune-engine.ts";

export interface JobContext<Note> {
  /** Starts a machine that fails if it hangs, or a cart whose every frame the supervisor times. */
  start(game: Game, options?: MachineOptions): Machine;
  /** Reaches the job's `onNote` on the main thread, in order. */
  post(note: Note): void;
}

/** The body of a `*.worker.ts`: answers the jobs of a `SupervisedPool`, one at a time. */
export function serveJobs<Job, Result, Note = never>(
  handle: (job: Job, context: JobContext<Note>) => Result | Promise<Result>,
): void {
  refuseHugeArrays();
  const pulse: Int32Array = workerData;
  const send = (message: WorkerMessage<Result, Note>): void => parentPort?.postMessage(message);
  let isTuned = false;
  const context: JobContext<Note> = {
    start(game, ownOptions) {
      const options = { compareBytes: Buffer.compare, failOnFreeze: true, ...ownOptions };
      if (game.kind === "cart") return startTimed(game, options, pulse);
      // Only for compiled games: carts run 3% slower with it.
      if (!isTuned) tuneEngine();
      isTuned = true;
      // A compiled game's frames and memory are bounded by the model, so a slow or busy host is never its fault.
      return game.start(options);
    },
    post: (note) => send({ type: "note", note }),
  };
  parentPort?.on("message", async (job: Job) => {
    try {
      send({ type: "result", result: await handle(job, context) });
    } catch (error) {
      send({ type: "error", error: recordError(error) });
    }
  });
}

function startTimed(game: Game, options: MachineOptions, pulse: Int32Array): Machine {
  function timed<Value, Result>(frame: number, run: (value: Value) => Result, value: Value): Result {
    Atomics.store(pulse, Pulse.frame, frame);
    Atomics.add(pulse, Pulse.beat, 1);
    try {
      return run(value);
    } finally {
      Atomics.add(pulse, Pulse.beat, 1);
    }
  }
  const machine = timed(0, () => game.start(options), undefined);
  const step = machine.step.bind(machine);
  machine.step = (buttons) => timed(machine.frame + 1, step, buttons);
  return machine;
}
