import { resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import { findDifference } from "../../snapshot/difference.ts";
import { hidesWholeScreen, screenPicture } from "../../snapshot/picture.ts";
import type { Region } from "../../snapshot/scenario.ts";
import { reportName } from "../files/paths.ts";
import { Baseline, type Frame } from "../testing/baseline.ts";
import { ReportFolder } from "../testing/report-folder.ts";
import type { HeadlessGame } from "./headless-game.ts";
import { pathOf, type UserPath } from "./user-path.ts";

export interface MatchOptions {
  /** Rectangles to ignore. */
  masks?: Region[];
  /** Write the baseline rather than fail. By default, whether the environment has `GBMETA_UPDATE=1`, or `true`. */
  update?: boolean;
}

export interface FrameExpectation {
  /** Rejects unless the frame is exactly this PNG. A missing baseline fails too. */
  toMatch(baseline: UserPath, options?: MatchOptions): Promise<void>;
}

/** The frame that each baseline has been updated to in this process. */
const updated = new Map<string, Frame>();

/** An assertion on the frame that the game shows now, even if it runs on before the comparison ends. */
export function expectFrame(game: HeadlessGame<unknown>): FrameExpectation {
  const now = { frame: game.frame, screen: game.pixels };
  return {
    async toMatch(file, { masks, update = wantsUpdate() } = {}): Promise<void> {
      const path = resolve(pathOf(file));
      const name = reportName(path);
      if (!/\.png$/i.test(path)) throw new InputError(`The baseline ${name} must be a .png file.`);
      if (hidesWholeScreen(masks)) throw new InputError(`The masks for ${name} cover the whole screen.`);
      const baseline = new Baseline(path, masks);
      if (update) {
        claim(path, now, masks);
        return void (await baseline.update(now.screen));
      }
      const failure = await baseline.check(now, "Run the test with GBMETA_UPDATE=1 to write it.");
      if (!failure) return;
      const images = failure.evidence ? new ReportFolder().writeImages(name, failure.evidence) : [];
      throw new Error([`${name}, frame ${now.frame}: ${failure.message}`, ...images].join("\n  "));
    },
  };
}

function wantsUpdate(): boolean {
  const value = process.env.GBMETA_UPDATE?.trim() ?? "";
  if (/^(1|true|yes|on)$/i.test(value)) return true;
  if (/^(|0|false|no|off)$/i.test(value)) return false;
  throw new InputError(`GBMETA_UPDATE is ${JSON.stringify(value)}. Set it to 1 to write baselines, or else to 0.`);
}

/** An update that gave one baseline two pictures would pass, and the next run fail. */
function claim(path: string, now: Frame, masks?: readonly Region[]): void {
  const first = updated.get(path) ?? now;
  updated.set(path, first);
  if (!findDifference(screenPicture(first.screen), screenPicture(now.screen), masks)) return;
  throw new Error(
    `${reportName(path)} cannot be the baseline of two different pictures: this update has made it frame ` +
      `${first.frame}, and frame ${now.frame} differs. Give each its own file.`,
  );
}
