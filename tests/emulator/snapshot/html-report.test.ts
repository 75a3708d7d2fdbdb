import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CHROMIUM_PATH, launchChromium } from "../../../scripts/chromium.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { dotCart, dotImage, dotScenario } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

(CHROMIUM_PATH ? test : test.skip)("the report needs no other file, slides, zooms and reads out pixels", async () => {
  const cwd = scratch({
    "cart.ts": dotCart(),
    "walk.scenario.json": dotScenario(),
    "walk.snapshots/0005.png": await dotImage(5).toBuffer(),
  });
  const [browser] = await Promise.all([launchChromium(), gbmeta(["test"], { cwd })]);
  try {
    const page = await browser.newPage();
    const seen: string[] = [];
    page.on("pageerror", (error) => seen.push(error.message));
    page.on("request", (request) => seen.push(request.url()));
    const url = pathToFileURL(join(cwd, "gbmeta-report/index.html")).href;
    await page.goto(url);
    assert.equal(seen, [url]);

    await page.locator("img.actual").click({ position: { x: 7, y: 21 } });
    assert.match(await page.textContent("output"), /^\(3, 10\) +expected 0x0000 +actual 0xffff$/);
    assert.is((await page.locator("img.diff").boundingBox()).width, 160 * 8);

    await page.fill(".wipe", "25");
    assert.match(await page.evaluate('getComputedStyle(document.querySelector(".over")).clipPath'), "25%");
  } finally {
    await browser.close();
  }
});

test.run();
