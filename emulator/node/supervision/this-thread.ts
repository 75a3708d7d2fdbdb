import type { JobContext } from "./serve-jobs.ts";
import type { JobOptions } from "./supervised-worker.ts";

/** How long a job may keep the process from seeing a signal. */
const TURN_MS = 50;

/**
 * Runs a job without the cost of starting a thread. That is only for compiled games, which need no supervisor: the
 * emulator ends each frame within 250 emulated ms, and bounds the memory that a game can take.
 */
export function runOnThisThread<Job, Result, Note>(
  handle: (job: Job, context: JobContext<Note>) => Promise<Result>,
  job: Job,
  { onNote }: JobOptions<Note>,
): Promise<Result> {
  let turnEndMs = performance.now() + TURN_MS;
  return handle(job, {
    start: (game, options) => game.start(options),
    post: (note) => onNote?.(note),
    pauseIfDue() {
      if (performance.now() < turnEndMs) return undefined;
      turnEndMs = performance.now() + TURN_MS;
      return new Promise((resume) => setImmediate(resume));
    },
  });
}
