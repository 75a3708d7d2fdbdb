import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../board/errors.ts";
import { htmlReport, REPORT_MARK } from "../../snapshot/reports/html.ts";
import { type Evidence, IMAGE_KINDS, type ScenarioResult } from "../../snapshot/results.ts";
import { frameName } from "../../snapshot/scenario.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath } from "../files/paths.ts";

const IMAGE_NAME = new RegExp(`^(.+\\.)?(${IMAGE_KINDS.join("|")})\\.png$`);

/** Where failures can be looked at: `index.html`, and a folder of images for each test that failed. */
export class ReportFolder {
  private readonly page: string;

  constructor(readonly path: string = "gbmeta-report") {
    this.page = join(path, "index.html");
  }

  get hasPage(): boolean {
    return existsSync(this.page);
  }

  /** Writes the page and the images, less those of these tests' earlier failures, and returns the page's path. */
  write(results: readonly ScenarioResult[]): string {
    if (this.hasPage && !readFileSync(this.page).includes(REPORT_MARK)) {
      throw new InputError(`${displayPath(this.page)} is not a report, so it stays. Give --report another folder.`);
    }
    for (const { name, failures } of results) {
      this.removeImages(name);
      for (const { evidence } of failures) if (evidence) this.writeImages(name, evidence);
    }
    writeAtomically(this.page, htmlReport(results));
    return displayPath(this.page);
  }

  /** Returns their paths. */
  writeImages(test: string, evidence: Evidence): string[] {
    const images = this.imagesOf(test, evidence);
    for (const [path, png] of images) writeAtomically(path, png);
    return images.map(([path]) => path);
  }

  /** Each image's path, such as `gbmeta-report/tests/walk/0040.actual.png`, and its bytes. */
  imagesOf(test: string, { frame, name, images }: Evidence): [string, Uint8Array][] {
    const stem = name ?? (frame === undefined ? undefined : frameName(frame));
    return IMAGE_KINDS.flatMap((kind) => {
      const png = images[kind];
      const path = join(this.folderOf(test), stem === undefined ? `${kind}.png` : `${stem}.${kind}.png`);
      return png ? [[displayPath(path), png]] : [];
    });
  }

  private removeImages(test: string): void {
    const folder = this.folderOf(test);
    if (!existsSync(folder)) return;
    for (const name of readdirSync(folder)) if (IMAGE_NAME.test(name)) rmSync(join(folder, name));
  }

  /** A test's path under the report's, whatever drive or `..` it has. */
  private folderOf(test: string): string {
    const parts = test.replace(/(\.scenario\.json|\.png)$/i, "").split("/");
    return join(this.path, ...parts.map((part) => part.replace(/^\.+$|[<>:"|?*\\\p{Cc}]/gu, "_")));
  }
}
