import { constants } from "node:os";
import { messageOf } from "../../board/errors.ts";

/** Makes Ctrl-C, a closed terminal and a polite kill wait for the write in hand, and run the `exit` listeners. */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGHUP", "SIGTERM"] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

/** Like `work.finally(finish)`, but `finish` also runs if a signal ends the process first. */
export function finallyOrAtExit<Result>(work: Promise<Result>, finish: () => void): Promise<Result> {
  const atExit = (): void => {
    try {
      finish();
    } catch (error) {
      process.stderr.write(`error: ${messageOf(error)}\n`);
    }
  };
  process.once("exit", atExit);
  return work.finally(() => {
    process.off("exit", atExit);
    finish();
  });
}
