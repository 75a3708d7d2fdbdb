import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  browserTest,
  button,
  chooseFile,
  downloadOf,
  headlessFrame,
  openPage,
  readCanvas,
  until,
  useChromium,
} from "../../helpers/browser.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";
import { testWith } from "../../helpers/programs.ts";
import { scratch } from "../../helpers/scratch.ts";
import { SITE, studio } from "./studio.ts";

useChromium();
const demo = readFileSync("tests/firmware/demo.bin");
/** One red pixel, and one green one. */
const RED_BMP = Buffer.from(
  "424d3a000000000000003600000028000000010000000100000001001800000000000400000000000000000000000000000000000000" +
    "0000ff00",
  "hex",
);
const GREEN_GMV = Buffer.from("47560e0000010001000100000000" + "80e007", "hex");
const COLLECTION = {
  "red/Red.bin": demo,
  "red/ICON.BMP": RED_BMP,
  "red/COUNT.TXT": Buffer.from("041"),
  "green/Green.bin": demo,
  "green/icon.gmv": GREEN_GMV,
  "green/level.bin": Buffer.from("not a program"),
  "<b>/<b>.bin": demo,
};

const upload = (name: string, bytes: Uint8Array) => ({ name, mimeType: "", buffer: Buffer.from(bytes) });
const shelfOf = (page: Page) => page.getByRole("dialog", { name: "Shelf" });
const shelved = (page: Page) => () => shelfOf(page).locator("li:visible button > span:nth-child(2)").allTextContents();
const plays = (page: Page, name: string) => page.getByRole("img", { name: `Screen of ${name}` }).waitFor();
const testsPassIn = async (cwd: string) => assert.is((await gbmeta(["test"], { cwd })).status, 0);

for (const [kind, opener, files] of [
  ["folder", "Open folder", scratch(COLLECTION)],
  ["zip", "Open .bin or .zip", upload("all.zip", zipSync(COLLECTION))],
] as const) {
  browserTest(`a ${kind} of games opens as a shelf with their icons, and each game gets its own files`, async () => {
    const page = await openPage(SITE);
    await chooseFile(page, opener, files);
    await until(shelved(page), ["<b>", "Green", "Red"]);
    const icons = () =>
      shelfOf(page)
        .locator("canvas")
        .evaluateAll((all: HTMLCanvasElement[]) =>
          all.map((icon) => icon.getContext("2d").getImageData(0, 0, 1, 1).data.join()),
        );
    await until(icons, ["0,255,0,255", "255,0,0,255"]);
    await page.keyboard.type("RED");
    await until(shelved(page), ["Red"]);
    await page.keyboard.press("Enter");
    await plays(page, "Red");
    await studio(page).rewindToStart();
    await studio(page).play(2, "ArrowUp");
    assertSamePixels(await readCanvas(page), await headlessFrame(join(scratch(COLLECTION), "red"), 2, "1-2:up"));
    await testsPassIn(scratch((await downloadOf(page, () => button(page, "Save as test").click())).unzip()));

    await button(page, "Choose from 3 games").click();
    await button(shelfOf(page), "Green").click();
    await plays(page, "Green");
  });
}

test("the command line names the folders that can be given in a collection's place", async () => {
  const cwd = scratch({ "all/one/One.bin": demo, "all/Two.bin": demo });
  const { status, stderr } = await gbmeta(["run", "all", "--frames", "1"], { cwd });
  assert.is(status, 2);
  assert.match(stderr, /give one of these in its place:\n {2}all\/Two.bin\n {2}all\/one\n/);
});

browserTest(
  "two zips are a choice of two, and a lone .bin that crashes is told that it may need its files",
  async () => {
    const page = await openPage(SITE);
    const zips = ["One", "Two"].map((name) => upload(`${name}.zip`, zipSync({ [`${name}.bin`]: demo })));
    await chooseFile(page, "Open .bin or .zip", zips);
    await until(shelved(page), ["One", "Two"]);
    await button(shelfOf(page), "Two").click();
    await plays(page, "Two");
    await studio(page).rewindToStart();
    for (const key of ["KeyZ", "ArrowDown"]) await studio(page).play(1, key);
    await page.keyboard.down("KeyZ");
    await page.keyboard.press("Period");
    await page.getByRole("alert").getByText("open its whole folder or zip").waitFor();
  },
);

browserTest("on a phone, what is wrong with a picked file comes into view", async () => {
  const page = await openPage(SITE, { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });
  await chooseFile(page, "Open .bin or .zip", upload("photo.bin", Buffer.from("not a game")));
  await until(async () => (await page.getByRole("alert").boundingBox()).y >= 0, true);
});

browserTest("the game has the keys once one is chosen by keyboard, or a test is saved with Enter", async () => {
  const page = await openPage(SITE);
  const held = () => page.locator("gbmeta-console [data-down]").allTextContents();
  await button(page, "hello").press("Enter");
  await plays(page, "hello");
  await page.keyboard.down("Space");
  await until(held, ["A"]);
  await page.keyboard.up("Space");
  await until(async () => (await studio(page).frame()) > 0, true);
  await downloadOf(page, () => page.getByLabel("Test name").press("Enter"));
  await page.getByText("Downloaded").waitFor();
  await page.keyboard.press("KeyP");
  await button(page, "Play").waitFor();
  assert.is(await page.getByLabel("Test name").inputValue(), "");
});

browserTest("a new #game opens it, with no fast-forward or message left from the last", async () => {
  const page = await openPage(`${SITE}#hello`);
  await until(async () => (await studio(page).frame()) > 0, true);
  await downloadOf(page, () => button(page, "Save as test").click());
  await button(page, "Fast-forward").click();
  await page.evaluate('location.hash = "#led"');
  await plays(page, "led");
  assert.is(await button(page, "Fast-forward").getAttribute("aria-pressed"), "false");
  assert.is(await page.getByText("Downloaded").count(), 0);
});

(browserTest === test ? testWith("unzip") : browserTest)(
  "a downloaded test with an accent in its name passes once unzip has unpacked it",
  async () => {
    const page = await openPage(`${SITE}#hello`);
    await until(async () => (await studio(page).frame()) > 0, true);
    await page.getByLabel("Test name").fill("début");
    const cwd = scratch({ "test.zip": (await downloadOf(page, () => button(page, "Save as test").click())).bytes });
    execFileSync("unzip", ["-q", "test.zip"], { cwd, env: { ...process.env, LC_ALL: "C.UTF-8" } });
    await testsPassIn(cwd);
  },
);

test.run();
