import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { browserTest, newPage, openPage, until, useChromium } from "../../helpers/browser.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { dotCart, dotImage, dotScenario } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

useChromium();

async function reportOf(cwd: string) {
  await gbmeta(["test"], { cwd });
  return pathToFileURL(join(cwd, "gbmeta-report/index.html")).href;
}

/** The report of a scenario that passed until `change` was added to its cart. */
async function reportAfter(change: string, scenario: object) {
  const cwd = scratch({ "cart.ts": dotCart(), "walk.scenario.json": dotScenario(scenario) });
  await gbmeta(["test", "--update"], { cwd });
  writeFileSync(join(cwd, "cart.ts"), dotCart(change));
  return reportOf(cwd);
}

browserTest("the report needs no other file, slides, zooms and reads out pixels", async () => {
  const url = await reportOf(
    scratch({
      "cart.ts": dotCart(),
      "walk.scenario.json": dotScenario(),
      "walk.snapshots/0005.png": await dotImage(5).toBuffer(),
    }),
  );
  const page = await newPage();
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  assert.equal(requests, [url]);

  await page.locator("img.actual").click({ position: { x: 7, y: 21 } });
  assert.match(await page.textContent("output"), /^\(3, 10\) +expected 0x0000 +actual 0xffff$/);
  assert.is((await page.locator("img.diff").boundingBox()).width, 160 * 8);

  await page.fill(".wipe", "25");
  assert.match(await page.evaluate('getComputedStyle(document.querySelector(".over")).clipPath'), "25%");
});

browserTest(
  "on a phone, the index leads to each failure, whose pictures, legend and read-out share a screen",
  async () => {
    const snapshots = Array.from({ length: 40 }, (_, index) => index + 1);
    const url = await reportAfter("screen[0] = 31;", { snapshots, masks: [{ x: 40, y: 32, width: 80, height: 64 }] });
    const page = await openPage(url, { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });
    await page.getByRole("navigation").getByRole("link", { name: "frame 33" }).tap();
    const failure = page.locator("section", { hasText: "frame 33:" });
    const isOnScreen = async () => {
      const { y, height } = await failure.boundingBox();
      return y > -1 && y + height <= 700;
    };
    await until(isOnScreen, true);
    assert.match(await failure.textContent(), "masked by the test, so not compared");
    await failure.locator("img.diff").tap();
    assert.match(await failure.locator("output").textContent(), /masked$/);
    assert.is(await page.evaluate("document.documentElement.scrollWidth"), 390);
  },
);

browserTest(
  "a frame that failed by its checksum alone says why it has no expected picture, and how to get one",
  async () => {
    const page = await openPage(await reportAfter("if (gb.frameCount === 2) screen[0] = 31;", { everyFrame: true }));
    assert.match(await page.locator(".legend").innerText(), /only a checksum.*add a snapshot at frame 2/);
  },
);

test.run();
