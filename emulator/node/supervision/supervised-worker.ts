import { Worker } from "node:worker_threads";
import { GameFailure, messageOf, reviveError } from "../../board/errors.ts";
import { Pulse, type WorkerMessage } from "./protocol.ts";

const FRAME_TIME_LIMIT_MS = 5000;
const MEMORY_LIMIT_MIB = 512;
const POLL_MS = 20;

export interface JobOptions<Note> {
  /** What messages call the game. */
  name: string;
  /** How long a frame may take before it counts as a hang. */
  frameTimeLimitMs?: number;
  onNote?(note: Note): void;
}

/** The process outgrew its limit during this job. Threads share their memory, so another job may be to blame. */
export class MemoryExceeded extends GameFailure {}

/** One thread that runs games, stopped if a cart's frame never ends or its memory runs away. */
export class SupervisedWorker<Job, Result, Note> {
  private readonly pulse = new Int32Array(new SharedArrayBuffer(Pulse.length * 4));
  private readonly worker: Worker;
  private stopping: Promise<unknown> | undefined;

  constructor(script: string) {
    // The caller's flags, such as a TypeScript loader, would only slow the built script down.
    this.worker = new Worker(script, { workerData: this.pulse, execArgv: [], stdout: true });
    // Standard output is the command's own, even for a cart that goes round `console`.
    this.worker.stdout.on("data", (chunk) => process.stderr.write(chunk));
    this.worker.on("error", () => this.stop());
  }

  get stopped(): boolean {
    return this.stopping !== undefined;
  }

  async run(job: Job, { name, onNote, frameTimeLimitMs = FRAME_TIME_LIMIT_MS }: JobOptions<Note>): Promise<Result> {
    const { worker } = this;
    let release = (): void => {};
    try {
      return await new Promise<Result>((resolve, reject) => {
        const abort = (failure: GameFailure): void => void this.stop().then(() => reject(failure));
        const onMessage = (message: WorkerMessage<Result, Note>): void => {
          if (message.type === "note") onNote?.(message.note);
          else if (message.type === "result") resolve(message.result);
          else reject(reviveError(message.error));
        };
        const onError = (error: unknown): void => abort(this.failure(GameFailure, name, "crashed", messageOf(error)));
        const onExit = (): void => {
          if (!this.stopped) abort(this.failure(GameFailure, name, "stopped", "it ended its own thread."));
        };
        const timer = setInterval(this.createWatch(name, frameTimeLimitMs, abort), POLL_MS);
        worker.on("message", onMessage).on("error", onError).on("exit", onExit);
        release = () => {
          clearInterval(timer);
          worker.off("message", onMessage).off("error", onError).off("exit", onExit);
        };
        worker.postMessage(job);
      });
    } finally {
      release();
    }
  }

  stop(): Promise<unknown> {
    this.stopping ??= this.worker.terminate();
    return this.stopping;
  }

  // Resident memory is watched because a worker's resourceLimits miss typed arrays.
  private createWatch(name: string, limitMs: number, abort: (failure: GameFailure) => void): () => void {
    const beatBeforeJob = Atomics.load(this.pulse, Pulse.beat);
    let lastBeat = beatBeforeJob;
    let stuckMs = 0;
    let lastPollMs = performance.now();
    let baselineBytes = process.memoryUsage.rss();
    return () => {
      if (this.stopped) return;
      const beat = Atomics.load(this.pulse, Pulse.beat);
      const nowMs = performance.now();
      // A process that was suspended has not been running its game.
      stuckMs = beat === lastBeat && beat & 1 ? stuckMs + Math.min(nowMs - lastPollMs, 25 * POLL_MS) : 0;
      lastBeat = beat;
      lastPollMs = nowMs;
      const bytes = process.memoryUsage.rss();
      // What loading the game takes is not the game's doing.
      if (beat === beatBeforeJob) baselineBytes = bytes;
      if (bytes - baselineBytes > MEMORY_LIMIT_MIB * 2 ** 20) {
        const cause = `it took over ${MEMORY_LIMIT_MIB} MiB. Look for an array or a string that keeps growing.`;
        abort(this.failure(MemoryExceeded, name, "ran out of memory", cause));
      } else if (stuckMs > limitMs && !isDebuggerOpen()) {
        const cause = `it was still running after ${limitMs / 1000} s. Look for an endless loop.`;
        abort(this.failure(GameFailure, name, "hung", cause));
      }
    };
  }

  private failure(kind: typeof GameFailure, name: string, verb: string, cause: string): GameFailure {
    const frame = Atomics.load(this.pulse, Pulse.frame);
    return new kind(`${name} ${verb} ${frame > 0 ? `in frame ${frame}` : "while starting"}: ${cause}`, frame);
  }
}

/** A cart at a breakpoint is as still as one that hangs. The module is loaded only now, since it slows start-up. */
function isDebuggerOpen(): boolean {
  return process.features.inspector && process.getBuiltinModule("node:inspector").url() !== undefined;
}
