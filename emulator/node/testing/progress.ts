import type { Spinner } from "yocto-spinner";
import { startSpinner } from "../terminal/spinner.ts";

/** A running count on a terminal's last line. In a log it writes nothing. */
export class Progress {
  private done = 0;

  private constructor(
    private readonly total: number,
    private readonly spinner?: Spinner,
  ) {
    process.once("exit", this.stop);
  }

  static async start(total: number): Promise<Progress> {
    return new Progress(total, await startSpinner(`0 of ${total}`, process.stdout));
  }

  /** Counts one more. What `print` writes goes above the count. */
  advance(print?: () => void): void {
    this.spinner?.clear();
    print?.();
    if (this.spinner) this.spinner.text = `${++this.done} of ${this.total}`;
  }

  readonly stop = (): void => {
    process.off("exit", this.stop);
    this.spinner?.stop();
  };
}
