import type { Commands, Report, Request } from "../worker/protocol.ts";
import { type RunningWorker, startWorker } from "./start-worker.ts";

const FRAME_TIME_LIMIT_MS = 5000;
const PAUSE_LIMIT_MS = 500;
const START_TIME_LIMIT_MS = 30_000;
const PING_AFTER_MS = 1000;
const POLL_MS = 250;
const FORBIDDEN = "its worker did not start. Check the page's content security policy.";

export interface ThreadListener {
  onReport(report: Report): void;
  /** The thread is past saving, and should be stopped. `problem` reads on from the game's name. */
  onLost(problem: string): void;
}

interface Caller {
  resolve(result: never): void;
  reject(error: Error): void;
}

/** The worker that runs a game, watched for a frame that never ends. */
export class GameThread {
  private readonly worker: RunningWorker;
  private readonly callers = new Map<number, Caller>();
  private readonly watchdog = setInterval(() => this.watch(), POLL_MS);
  private nextId = 0;
  private heardFrom = false;
  /** The last frame that the game entered. */
  private frame = 0;
  /** Counted in polls rather than read from a clock, since a page that was frozen has not been running its game. */
  silentMs = 0;

  constructor(
    source: string,
    private readonly runsCart: boolean,
    private readonly listener: ThreadListener,
  ) {
    this.worker = startWorker(source, {
      // Firmware cannot reach beyond its emulated chip, but a cart is a program of the host's.
      sandboxed: runsCart,
      onError: (message) => listener.onLost(`could not run: ${message ?? FORBIDDEN}`),
    });
    this.worker.port.onmessage = ({ data }) => this.receive(data);
  }

  /** Rejects if the command fails, or if the thread is stopped before it answers. */
  call<Name extends keyof Commands>(
    name: Name,
    ...values: Parameters<Commands[Name]>
  ): Promise<Awaited<ReturnType<Commands[Name]>>> {
    const request: Request = { id: this.nextId++, name, values };
    this.worker.port.postMessage(request);
    return new Promise((resolve, reject) => this.callers.set(request.id, { resolve, reject }));
  }

  /** Whether the thread paused promptly. One that did not is stuck in a frame, or deep in a replay. */
  pause(): Promise<boolean> {
    return new Promise((resolve) => {
      setTimeout(resolve, PAUSE_LIMIT_MS, false);
      this.call("setSpeed", 0).then(
        () => resolve(true),
        () => resolve(false),
      );
    });
  }

  stop(): void {
    clearInterval(this.watchdog);
    this.worker.terminate();
    for (const caller of this.callers.values()) caller.reject(new Error("The game was stopped."));
  }

  private receive(report: Report): void {
    this.silentMs = 0;
    this.heardFrom = true;
    if (report.type === "entering") this.frame = report.frame;
    if (report.type === "reply") this.answer(report);
    else this.listener.onReport(report);
  }

  private answer({ id, result, error }: Extract<Report, { type: "reply" }>): void {
    const caller = this.callers.get(id);
    this.callers.delete(id);
    if (error === undefined) caller?.resolve(result as never);
    else caller?.reject(new Error(error));
  }

  private watch(): void {
    this.silentMs += POLL_MS;
    // A process that runs out of memory ends without a word, perhaps between two frames.
    if (this.silentMs === PING_AFTER_MS) this.call("ping").catch(() => {});
    if (!this.heardFrom && this.silentMs >= START_TIME_LIMIT_MS) this.listener.onLost(`could not run: ${FORBIDDEN}`);
    // A compiled game's frame always ends, however slow the host is.
    else if (this.heardFrom && this.runsCart && this.silentMs >= FRAME_TIME_LIMIT_MS) {
      const when = this.frame > 0 ? `in frame ${this.frame}` : "while starting";
      this.listener.onLost(
        `hung ${when}, or ran out of memory: it gave no answer for ${FRAME_TIME_LIMIT_MS / 1000} s. ` +
          "Look for an endless loop, or an array that keeps growing.",
      );
    }
  }
}
