import type { Spinner } from "yocto-spinner";
import { counted, grouped } from "../../board/wording.ts";
import type { Search } from "../../snapshot/exploring/search.ts";
import { log } from "../terminal/log.ts";
import { startSpinner } from "../terminal/spinner.ts";

/** A log gets this many lines of a search's progress. */
const LOGGED_STEPS = 5;

/** What a search is doing, on standard error: a line that changes on a terminal, and a few lines in a log. */
export class StatusLine {
  private constructor(private readonly spinner?: Spinner) {
    process.once("exit", this.stop);
  }

  static async start(): Promise<StatusLine> {
    return new StatusLine(await startSpinner("Starting", process.stderr));
  }

  announce(text: string): void {
    if (this.spinner) this.spinner.text = text;
    else log(text, undefined, process.stderr);
  }

  follow(frames: number): (search: Search) => void {
    let lastStep = 0;
    return (search) => {
      const played = Math.min(search.played, frames);
      const step = Math.floor((LOGGED_STEPS * played) / frames);
      if (!this.spinner && step === lastStep) return;
      lastStep = step;
      const reached = `${grouped(search.frontier.firstRuns.size)} instructions reached`;
      this.announce(
        `${grouped(played)} of ${grouped(frames)} frames, ${reached}, ${counted(search.sightings.size, "finding")}`,
      );
    };
  }

  readonly stop = (): void => {
    process.off("exit", this.stop);
    this.spinner?.stop();
  };
}
