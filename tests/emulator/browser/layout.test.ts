import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { browserTest, button, chooseFile, openPage, openSite, until, useChromium } from "../../helpers/browser.ts";
import { SITE } from "./studio.ts";

useChromium();
const FILES = { "demo.bin": readFileSync("tests/firmware/demo.bin") };
const SCRIPT = '<!doctype html><script type="module" src="player.js"></script>';
const BAR = ["Restart", "Mute", "Controls", "Saves", "Screen only", "Full screen"];

const screenWidth = (scope: Page | Locator) => async () => (await scope.locator("canvas").boundingBox()).width;

/** Those of these buttons that a click at their centre would miss. */
async function outOfReach(page: Page, names: string[]) {
  const missed: string[] = [];
  for (const name of names) {
    const hit = await button(page, name).evaluate((target) => {
      const { x, y, width, height } = target.getBoundingClientRect();
      const root = target.getRootNode() as ShadowRoot;
      return width >= 24 && target.contains(root.elementFromPoint(x + width / 2, y + height / 2));
    });
    if (!hit) missed.push(name);
  }
  return missed;
}

browserTest("the element has a size wherever it is put, and takes width and height", async () => {
  const player = '<gbmeta-player paused src="demo.bin" style="max-width: 640px"></gbmeta-player>';
  const page = await openSite(
    `${SCRIPT}<div style="display: flex">${player}</div><div style="display: grid; place-items: center">${player}</div>
    <table><td>${player}</table><div style="display: flex; width: 400px">${player}</div>
    <gbmeta-player width="300" height="500"></gbmeta-player>`,
    FILES,
  );
  const sizes = () =>
    page.locator("gbmeta-player").evaluateAll((all) => all.map((each) => `${each.clientWidth}x${each.clientHeight}`));
  await until(sizes, ["640x400", "640x400", "640x400", "400x250", "300x500"]);
});

browserTest("a bare player of 320x256 is the screen at twice its size, and its bar fades", async () => {
  const page = await openSite(
    `${SCRIPT}<gbmeta-player bare src="demo.bin" width="320" height="256"></gbmeta-player>`,
    FILES,
  );
  await until(screenWidth(page), 320);
  await until(() => page.locator(".bar").evaluate((bar) => getComputedStyle(bar).opacity), "0");
});

browserTest("every control of a small player is within reach, and a paused one shows them", async () => {
  const page = await openSite(`${SCRIPT}<gbmeta-player paused src="demo.bin"></gbmeta-player>`, FILES);
  for (const width of [160, 240, 320, 383, 384, 480]) {
    await page.evaluate(`document.querySelector("gbmeta-player").width = ${width}`);
    await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))");
    await until(() => outOfReach(page, ["Play", ...BAR]), []);
    await until(() => page.locator(".bar").evaluate((bar) => Number(getComputedStyle(bar).opacity) > 0.5), true);
  }
});

browserTest("at any width the player hints at its keys, and long names push no button out of reach", async () => {
  const page = await openPage(SITE);
  await page.evaluate(() => {
    const names = ["Multiply", "Subtract", "Divide", "Decimal", "Add", "Enter", "Equal", "Comma"];
    const buttons = ["up", "down", "left", "right", "a", "b", "menu", "home"];
    localStorage["gbmeta.keys"] = JSON.stringify(
      Object.fromEntries(buttons.map((name, i) => [name, [`Numpad${names[i]}`]])),
    );
  });
  await page.reload();
  for (const width of [320, 390, 780, 900, 960, 1140, 1280]) {
    await page.setViewportSize({ width, height: 760 });
    await until(() => outOfReach(page, ["Pause", ...BAR, "Step back", "Mark for a test"]), []);
    assert.ok(await page.getByText("NumpadAdd").isVisible(), `no hints at ${width}`);
    await until(() => page.evaluate("document.documentElement.scrollWidth"), width);
  }
});

browserTest("on the narrowest phone, every tab and its panel fit, and the timeline can be dragged", async () => {
  const page = await openPage(SITE, { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true });
  await chooseFile(page, "Open .bin or .zip", "tests/firmware/demo.bin");
  await page.getByRole("tab", { name: "Profile" }).waitFor();
  for (const tab of await page.getByRole("tab").all()) {
    await tab.tap();
    const overflow = await page.locator(".tools").evaluate((tools) => tools.scrollWidth - tools.clientWidth);
    assert.is(overflow, 0, await tab.textContent());
  }
  assert.ok((await page.getByRole("slider", { name: "Timeline" }).boundingBox()).width > 200);
});

test.run();
