import { runInNewContext } from "node:vm";
import type { JobContext } from "./serve-jobs.ts";
import type { JobOptions } from "./supervised-worker.ts";

/** Signals wait meanwhile, and memory is not watched. */
const ATTEMPT_MS = 3000;

/**
 * Tries a short job without the cost of starting a thread. If that takes too long it is dropped, with its notes, and
 * gives undefined: run it again under supervision. So it must be repeatable, and change nothing outside itself.
 */
export async function tryOnThisThread<Job, Result, Note>(
  handle: (job: Job, context: JobContext<Note>) => Promise<Result>,
  job: Job,
  { onNote }: Pick<JobOptions<Note>, "onNote">,
  limitMs: number = ATTEMPT_MS,
): Promise<Result | undefined> {
  let notes: Note[] = [];
  try {
    return await handle(job, {
      start: (game, options) => game.start(options),
      post: (note) => notes.push(note),
      stoppably: (run) => runInNewContext("run()", { run }, { timeout: limitMs }),
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    notes = [];
    return undefined;
  } finally {
    for (const note of notes) onNote?.(note);
  }
}
