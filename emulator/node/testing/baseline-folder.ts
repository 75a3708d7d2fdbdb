import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../board/errors.ts";
import { counted } from "../../board/wording.ts";
import { formatChecksums, parseChecksums } from "../../snapshot/checksums.ts";
import { screenPicture } from "../../snapshot/picture.ts";
import type { BaselineChange, Failure } from "../../snapshot/results.ts";
import { baselineName, CHECKSUMS_NAME, isBaselineName, type Scenario } from "../../snapshot/scenario.ts";
import { targetOfDraft } from "../files/atomic-file.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";
import { Baseline, replaceFile } from "./baseline.ts";
import { showFrame } from "./evidence.ts";
import type { Capture } from "./scenario.worker.ts";

const MAX_CHECKSUMS_MIB = 32;
const HOW_TO_UPDATE = "Run gbmeta test --update to write it.";

/** A scenario's `.snapshots` folder: a PNG for each snapshot and, with `everyFrame`, the checksums. */
export class BaselineFolder {
  private readonly checksumsPath: string;
  /** With `everyFrame`: the stored checksums, or why there are none. */
  private readonly stored: Uint32Array | string | undefined;

  constructor(
    private readonly path: string,
    private readonly scenario: Scenario,
  ) {
    this.checksumsPath = join(path, CHECKSUMS_NAME);
    this.stored = scenario.everyFrame ? this.readChecksums() : undefined;
  }

  get checksums(): Uint32Array | undefined {
    return typeof this.stored === "string" ? undefined : this.stored;
  }

  async check(capture: Capture): Promise<Failure[]> {
    const failures = await Promise.all([
      this.checkEveryFrame(capture),
      ...capture.snapshots.map((snapshot) => this.baseline(snapshot.frame).check(snapshot, HOW_TO_UPDATE)),
    ]);
    return failures.filter((failure) => failure !== undefined);
  }

  /** Tells of each change as it is made, since a later one may fail. Removals come last. */
  async update(capture: Capture, onChange: (change: BaselineChange) => void): Promise<void> {
    for (const snapshot of capture.snapshots) {
      const change = await this.baseline(snapshot.frame).update(snapshot);
      if (change) onChange(change);
    }
    if (capture.checksums && (capture.firstChanged || this.checksums?.length !== capture.checksums.length)) {
      onChange(replaceFile(this.checksumsPath, formatChecksums(capture.checksums)));
    }
    for (const path of this.findUnnamed()) {
      try {
        rmSync(path);
      } catch (error) {
        throw fileError("remove", path, error);
      }
      onChange({ verb: "removed", path: displayPath(path) });
    }
  }

  private baseline(frame: number): Baseline {
    return new Baseline(join(this.path, baselineName(frame)), this.scenario.masks);
  }

  private async checkEveryFrame({ checksums, firstChanged, snapshots }: Capture): Promise<Failure | undefined> {
    const { stored } = this;
    if (!checksums || !stored) return undefined;
    if (typeof stored === "string") return { message: `${stored} ${HOW_TO_UPDATE}` };
    if (firstChanged) {
      const { frame, screen } = firstChanged;
      const changed = checksums.filter((crc, index) => index < stored.length && crc !== stored[index]).length;
      // A snapshot of that frame brings its own images.
      const shown = snapshots.some((snapshot) => snapshot.frame === frame);
      return {
        message: `frame ${frame} is the first frame that changed (${changed} of ${checksums.length} did).`,
        evidence: shown ? undefined : await showFrame(frame, screenPicture(screen)),
      };
    }
    const frames = Math.max(...this.scenario.snapshots);
    if (stored.length === frames) return undefined;
    const problem = `covers ${counted(stored.length, "frame")}, but the scenario has ${frames}`;
    return { message: `${displayPath(this.checksumsPath)} ${problem}. ${HOW_TO_UPDATE}` };
  }

  private readChecksums(): Uint32Array | string {
    const name = displayPath(this.checksumsPath);
    if (!existsSync(this.checksumsPath)) return `The baseline ${name}, which everyFrame needs, is missing.`;
    try {
      const checksums = parseChecksums(readUserText(this.checksumsPath, MAX_CHECKSUMS_MIB));
      return typeof checksums === "number" ? `${name} is corrupt on line ${checksums}.` : checksums;
    } catch (error) {
      if (error instanceof InputError) return error.message;
      throw error;
    }
  }

  /** The baselines that the scenario no longer names, and drafts of baselines. Any other file in the folder is the user's. */
  private findUnnamed(): string[] {
    const { snapshots, everyFrame } = this.scenario;
    const named = new Set([...snapshots.map(baselineName), everyFrame && CHECKSUMS_NAME]);
    return readdirSync(this.path, { withFileTypes: true })
      .filter((entry) => !entry.isDirectory() && !named.has(entry.name))
      .filter(({ name }) => isBaselineName(targetOfDraft(name) ?? name))
      .map((entry) => join(this.path, entry.name));
  }
}
