import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { foldPath } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { formatChecksums, parseChecksums } from "../../snapshot/checksums.ts";
import { needsOf, type Plan, snapshotNames } from "../../snapshot/plans/plan.ts";
import type { BaselineChange } from "../../snapshot/results.ts";
import {
  baselineName,
  CHECKSUMS_NAME,
  isFrameBaseline,
  type Scenario,
  SNAPSHOT_NAME,
} from "../../snapshot/scenario.ts";
import { targetOfDraft } from "../files/atomic-file.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";
import { Baseline, replaceFile } from "./baseline.ts";
import type { Capture } from "./capture.ts";

const MAX_CHECKSUMS_MIB = 32;

/** A scenario's `.snapshots` folder: a PNG for each snapshot and, with `everyFrame`, the checksums. */
export class BaselineFolder {
  readonly checksumsPath: string;
  /** With `everyFrame`: the stored checksums, or why there are none. */
  readonly storedChecksums: Uint32Array | string | undefined;

  constructor(
    private readonly path: string,
    readonly scenario: Scenario,
    private readonly plan: Plan,
  ) {
    this.checksumsPath = join(path, CHECKSUMS_NAME);
    this.storedChecksums = scenario.everyFrame ? this.readChecksums() : undefined;
  }

  get checksums(): Uint32Array | undefined {
    return typeof this.storedChecksums === "string" ? undefined : this.storedChecksums;
  }

  baseline(snapshot: string): Baseline {
    return new Baseline(join(this.path, baselineName(snapshot)), this.scenario.masks);
  }

  /** Those of these baselines that can be read. By default, the ones that `shows` asks for. */
  async readPictures(names: readonly string[] = needsOf(this.plan).pictures): Promise<Map<string, Uint16Array>> {
    const pictures = await Promise.all(names.map((name) => this.baseline(name).read()));
    return new Map(pictures.flatMap((read, index) => (typeof read === "string" ? [] : [[names[index], read.pixels]])));
  }

  /** Tells of each change as it is made, since a later one may fail. Removals come last. */
  async update(capture: Capture, onChange: (change: BaselineChange) => void): Promise<void> {
    for (const { name, screen } of capture.snapshots) {
      const change = await this.baseline(name).update(screen);
      if (change) onChange(change);
    }
    if (capture.checksums && (capture.firstChanged || this.checksums?.length !== capture.checksums.length)) {
      onChange(replaceFile(this.checksumsPath, formatChecksums(capture.checksums)));
    }
    await this.removeUnnamed(onChange);
  }

  /** Removes the baselines that the scenario no longer names, and drafts of baselines. Any other file is the user's. */
  async removeUnnamed(onChange: (change: BaselineChange) => void): Promise<void> {
    if (!existsSync(this.path)) return;
    const files = [...snapshotNames(this.plan), ...needsOf(this.plan).pictures].map(baselineName);
    if (this.scenario.everyFrame) files.push(CHECKSUMS_NAME);
    // On a disk that ignores case, a file keeps the spelling that it was made with.
    const named = new Set(files.map(foldPath));
    for (const entry of readdirSync(this.path, { withFileTypes: true })) {
      if (entry.isDirectory() || named.has(foldPath(entry.name)) || !(await this.isOurs(entry.name))) continue;
      const path = join(this.path, entry.name);
      try {
        rmSync(path);
      } catch (error) {
        throw fileError("remove", path, error);
      }
      onChange({ verb: "removed", path: displayPath(path) });
    }
  }

  /** Whether an update could have written this file. With steps a baseline may have any name, but it holds a frame. */
  private async isOurs(file: string): Promise<boolean> {
    const target = targetOfDraft(file) ?? file;
    if (target === CHECKSUMS_NAME || isFrameBaseline(target)) return true;
    const name = target.slice(0, -baselineName("").length);
    if (!this.scenario.steps || target !== baselineName(name) || !SNAPSHOT_NAME.test(name)) return false;
    return target !== file || typeof (await this.baseline(name).read()) !== "string";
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
}
