import { existsSync } from "node:fs";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";
import { InputError } from "../../board/errors.ts";
import { describeDifference, findDifference } from "../../snapshot/difference.ts";
import { type Picture, screenPicture } from "../../snapshot/picture.ts";
import type { BaselineChange, Failure } from "../../snapshot/results.ts";
import type { Region } from "../../snapshot/scenario.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath } from "../files/paths.ts";
import { encodeFramePng } from "../pictures/png.ts";
import { showDifference, showFrame } from "./evidence.ts";
import { readPicture } from "./picture-files.ts";

/** What the panel showed at the end of a frame. */
export interface Frame {
  frame: number;
  screen: Uint16Array;
  /** What the report calls its images, if not by the frame. */
  name?: string;
}

/** The PNG that one frame must match, outside the masks. */
export class Baseline {
  constructor(
    readonly path: string,
    private readonly masks: readonly Region[] = [],
  ) {}

  /** The message lacks its subject. `howToUpdate` is the advice for a baseline that is missing or unreadable. */
  async check(frame: Frame, howToUpdate: string): Promise<Failure | undefined> {
    const actual = screenPicture(frame.screen);
    const expected = await this.read();
    if (typeof expected === "string") {
      return { message: `${expected} ${howToUpdate}`, evidence: await showFrame(frame, actual) };
    }
    const difference = findDifference(expected, actual, this.masks);
    if (!difference) return undefined;
    return {
      message: `${describeDifference(difference)}.`,
      evidence: await showDifference(frame, expected, actual, difference),
    };
  }

  /** Writes the frame, unless the file already matches it. */
  async update(screen: Uint16Array): Promise<BaselineChange | undefined> {
    const expected = await this.read();
    if (typeof expected !== "string" && !findDifference(expected, screenPicture(screen), this.masks)) return undefined;
    return replaceFile(this.path, await encodeFramePng(screen));
  }

  /** The picture, or why there is none. */
  async read(): Promise<Picture | string> {
    if (!existsSync(this.path)) return `the baseline ${displayPath(this.path)} is missing.`;
    try {
      return await readPicture(this.path, { width: SCREEN_WIDTH, height: SCREEN_HEIGHT });
    } catch (error) {
      if (error instanceof InputError) return error.message;
      throw error;
    }
  }
}

export function replaceFile(path: string, contents: Uint8Array | string): BaselineChange {
  const verb = existsSync(path) ? "updated" : "added";
  writeAtomically(path, contents);
  return { verb, path: displayPath(path) };
}
