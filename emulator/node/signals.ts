import { constants } from "node:os";

/** Makes Ctrl-C and a polite kill wait for the write in hand, and run the `exit` listeners that tidy up. */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
}
