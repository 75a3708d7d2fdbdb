import type { Commands, Report, Request } from "./worker/protocol.ts";

const FRAME_TIME_LIMIT_MS = 5000;
const POLL_MS = 250;

export interface ThreadListener {
  onReport(report: Report): void;
  /** The thread has been stopped. `problem` reads on from the game's name. */
  onLost(problem: string): void;
}

interface Caller {
  resolve(result: never): void;
  reject(error: Error): void;
}

/** The worker that runs a game, stopped if a frame never ends. */
export class GameThread {
  private readonly worker: Worker;
  private readonly callers = new Map<number, Caller>();
  private readonly watchdog = setInterval(() => this.watch(), POLL_MS);
  private nextId = 0;
  /** The frame whose code is running, if any. */
  private inFrame: number | undefined;
  /** Counted in polls rather than read from a clock, since a page that was frozen has not been running its game. */
  private silentMs = 0;

  constructor(
    source: string,
    private readonly listener: ThreadListener,
  ) {
    const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    this.worker = new Worker(url);
    URL.revokeObjectURL(url);
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.onerror = ({ message }) => {
      this.lose(`could not run: ${message ?? "this page's policy forbids workers from blob: addresses."}`);
    };
  }

  /** Rejects if the command fails, or if the thread is stopped before it answers. */
  call<Name extends keyof Commands>(
    name: Name,
    ...values: Parameters<Commands[Name]>
  ): Promise<Awaited<ReturnType<Commands[Name]>>> {
    const request: Request = { id: this.nextId++, name, values };
    this.worker.postMessage(request);
    return new Promise((resolve, reject) => this.callers.set(request.id, { resolve, reject }));
  }

  stop(): void {
    clearInterval(this.watchdog);
    this.worker.terminate();
    for (const caller of this.callers.values()) caller.reject(new Error("The game was stopped."));
  }

  private receive(report: Report): void {
    this.silentMs = 0;
    this.inFrame = report.type === "entering" ? report.frame : undefined;
    if (report.type !== "reply") return this.listener.onReport(report);
    const caller = this.callers.get(report.id);
    this.callers.delete(report.id);
    if (report.error === undefined) caller?.resolve(report.result as never);
    else caller?.reject(new Error(report.error));
  }

  private watch(): void {
    if (this.inFrame === undefined) return;
    this.silentMs += POLL_MS;
    if (this.silentMs < FRAME_TIME_LIMIT_MS) return;
    this.lose(
      `hung ${this.inFrame > 0 ? `in frame ${this.inFrame}` : "while starting"}: it had not finished after ` +
        `${FRAME_TIME_LIMIT_MS / 1000} s. Look for an endless loop, or an array that keeps growing.`,
    );
  }

  private lose(problem: string): void {
    this.stop();
    this.listener.onLost(problem);
  }
}
