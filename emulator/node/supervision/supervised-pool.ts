import { distPath } from "../installation/package-paths.ts";
import { type JobOptions, MemoryExceeded, SupervisedWorker } from "./supervised-worker.ts";

interface Waiter {
  alone: boolean;
  admit(): void;
}

/**
 * Runs jobs on up to `size` supervised threads, in the order given. A job that hangs or eats memory is rejected with
 * a `GameFailure` and its thread replaced; the others are not affected.
 */
export class SupervisedPool<Job, Result, Note = never> {
  private readonly script: string;
  private readonly idle: SupervisedWorker<Job, Result, Note>[];
  private readonly waiting: Waiter[] = [];
  private freePlaces: number;

  /** `name` picks the worker: "run" is `run.worker.ts`. The threads start at once, while the caller loads its games. */
  constructor(
    name: string,
    private readonly size: number = 1,
  ) {
    this.script = distPath(`${name}.worker.js`);
    this.idle = Array.from({ length: size }, () => new SupervisedWorker(this.script));
    this.freePlaces = size;
  }

  async run(job: Job, options: JobOptions<Note>): Promise<Result> {
    try {
      return await this.runInTurn(job, options, false);
    } catch (error) {
      // Only a run on its own shows whose memory it was.
      if (error instanceof MemoryExceeded && this.size > 1) return this.runInTurn(job, options, true);
      throw error;
    }
  }

  /** Ends the threads. Call it once every job has settled. */
  async close(): Promise<void> {
    await Promise.all(this.idle.splice(0).map((worker) => worker.stop()));
  }

  private async runInTurn(job: Job, options: JobOptions<Note>, alone: boolean): Promise<Result> {
    await new Promise<void>((admit) => {
      this.waiting.push({ alone, admit });
      this.admitWaiters();
    });
    let worker = this.idle.pop();
    if (!worker || worker.stopped) worker = new SupervisedWorker(this.script);
    try {
      return await worker.run(job, options);
    } finally {
      this.idle.push(worker);
      this.freePlaces += alone ? this.size : 1;
      this.admitWaiters();
    }
  }

  private admitWaiters(): void {
    while (this.waiting.length > 0) {
      const places = this.waiting[0].alone ? this.size : 1;
      if (places > this.freePlaces) return;
      this.freePlaces -= places;
      this.waiting.shift()?.admit();
    }
  }
}
