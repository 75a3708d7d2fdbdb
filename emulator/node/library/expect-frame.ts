import { resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import { hidesWholeScreen } from "../../snapshot/picture.ts";
import type { Region } from "../../snapshot/scenario.ts";
import { reportName } from "../files/paths.ts";
import { Baseline } from "../testing/baseline.ts";
import { ReportFolder } from "../testing/report-folder.ts";
import type { HeadlessGame } from "./headless-game.ts";
import { pathOf, type UserPath } from "./user-path.ts";

export interface MatchOptions {
  /** Rectangles to ignore. */
  masks?: Region[];
  /** Write the baseline rather than fail. By default, whether the environment has `GBMETA_UPDATE=1`. */
  update?: boolean;
}

export interface FrameExpectation {
  /** Rejects unless the frame is exactly this PNG. A missing baseline fails too. */
  toMatch(baseline: UserPath, options?: MatchOptions): Promise<void>;
}

/** An assertion on the frame that the game shows now, even if it runs on before the comparison ends. */
export function expectFrame(game: HeadlessGame): FrameExpectation {
  const snapshot = { frame: game.frame, screen: game.pixels };
  return {
    async toMatch(file, { masks, update = process.env.GBMETA_UPDATE === "1" } = {}): Promise<void> {
      const path = resolve(pathOf(file));
      const name = reportName(path);
      if (!/\.png$/i.test(path)) throw new InputError(`The baseline ${name} must be a .png file.`);
      if (hidesWholeScreen(masks)) throw new InputError(`The masks for ${name} cover the whole screen.`);
      const baseline = new Baseline(path, masks);
      if (update) return void (await baseline.update(snapshot));

      const failure = await baseline.check(snapshot, "Run the test with GBMETA_UPDATE=1 to write it.");
      if (!failure) return;
      const images = failure.evidence ? new ReportFolder().writeImages(name, failure.evidence) : [];
      throw new Error([`${name}, ${failure.message}`, ...images].join("\n  "));
    },
  };
}
