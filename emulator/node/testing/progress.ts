import type { Spinner } from "yocto-spinner";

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
    if (!process.stdout.isTTY || process.env.CI || process.env.TERM === "dumb") return new Progress(total);
    const { default: createSpinner } = await import("yocto-spinner");
    const spinner = createSpinner({ text: `0 of ${total}`, stream: process.stdout, handleSignals: false });
    return new Progress(total, spinner.start());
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
