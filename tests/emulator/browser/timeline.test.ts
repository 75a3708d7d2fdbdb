import { readFileSync, writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import sharp from "sharp";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  browserTest,
  button,
  downloadOf,
  headlessFrame,
  readCanvas,
  until,
  useChromium,
} from "../../helpers/browser.ts";
import { probe, probeCart } from "./probe.ts";
import { studio, useProjects, WAIT_FOR_EVER } from "./studio.ts";

useChromium();
const { playProject } = useProjects();

/** Each frame has a colour of its own. */
const cart = (loop: string, setup = "") => `import { Button, ColorMode } from "gbmeta";
export function setup(gb) { ${setup} }
export function loop(gb) {
  gb.display.setColor(0x8000 + gb.frameCount * 33);
  gb.display.fillRect(0, 0, 80, 64);
  ${loop}
}`;

const logOf = (page: Page) => () => page.getByRole("log").allInnerTexts().then(String);
const gifMs = async (page: Page) => {
  const { delay } = await sharp((await downloadOf(page, () => button(page, "GIF").click())).bytes).metadata();
  return delay.reduce((sum, ms) => sum + ms);
};

browserTest("a step takes the buttons that are held, whatever was tapped during the pause", async () => {
  const { page, play } = await playProject("cart.ts", readFileSync(probeCart));
  for (const keys of [["KeyZ"], ["KeyZ"], ["KeyZ"], ["ArrowUp"], []]) {
    await page.keyboard.press("ArrowLeft");
    await play(1, ...keys);
    await probe(page).holds({ KeyZ: "b", ArrowUp: "up" }[keys[0]] ?? "");
  }
});

browserTest("the log and the warnings are those of the frame shown, through seeks, edits and new play", async () => {
  const damage = "const row = new Uint16Array(160); gb.tft.sendBuffer(row); row.fill(1);";
  const source = (word: string) =>
    cart(`console.log("${word}", gb.frameCount); if (gb.buttons.repeat(Button.b, 0)) { ${damage} }`);
  const { page, path, play, seek, tab } = await playProject("cart.ts", source("old"));
  const warnings = () =>
    page
      .locator(".warnings p")
      .allTextContents()
      .then((all) => all.map((text) => text.slice(0, 7)));
  await tab("Log");
  await play(2);
  await play(2, "KeyZ");
  await until(warnings, ["frame 3"]);
  await seek(1);
  await until(logOf(page), "old 1\n");
  await until(warnings, []);

  writeFileSync(path, source("new"));
  await until(logOf(page), "new 1\n");
  await play(1);
  await until(logOf(page), "new 1\nnew 2\n");
  await seek(4);
  await until(logOf(page), "new 1\nnew 2\nnew 3\nnew 4\n");
  await until(warnings, ["frame 3"]);

  await seek(2);
  await play(1, "ArrowUp");
  await play(1, "KeyZ");
  await until(warnings, ["frame 4"]);
  await until(logOf(page), "new 1\nnew 2\nnew 3\nnew 4\n");
});

for (const [end, statement] of [
  ["crashed", 'throw new Error("oops")'],
  ["hung", WAIT_FOR_EVER],
]) {
  browserTest(`what a frame printed before it ${end} is in the log, and a GIF leads up to it`, async () => {
    const { page, play, tab } = await playProject(
      "cart.ts",
      cart(`console.log(gb.frameCount); if (gb.buttons.pressed(Button.b)) ${statement};`),
    );
    await play(3, "ArrowUp");
    await page.keyboard.down("KeyZ");
    await page.keyboard.press("Period");
    await page.getByRole("alert").getByText(`${end} in frame 4`).waitFor();
    await tab("Capture");
    assert.is(await gifMs(page), 3 * 40);
    await tab("Log");
    await until(logOf(page), "1\n2\n3\n4\n");
    assert.match(await page.getByRole("alert").textContent(), `${end} in frame 4`);
  });
}

browserTest("a throw in setup stays on show through a step back, and goes when it is fixed", async () => {
  const { page, path, play, arrived, tab } = await playProject("cart.ts", cart(""));
  await play(2, "ArrowUp");
  writeFileSync(path, cart("", 'console.log("about to"); throw new Error("early");'));
  const alerts = () =>
    page
      .getByRole("alert")
      .allTextContents()
      .then((all) => all.map((text) => /early/.test(text)));
  await until(alerts, [true]);
  await page.keyboard.press("Comma");
  await tab("Log");
  await until(logOf(page), "about to\n");
  await until(alerts, [true]);
  writeFileSync(path, cart(""));
  await until(alerts, []);
  await arrived(1);
});

browserTest("a GIF holds the seconds asked for, though the frame rate has changed", async () => {
  const { page, play, tab } = await playProject("cart.ts", cart("gb.setFrameRate(gb.frameCount > 12 ? 2 : 10);"));
  await play(16, "ArrowUp");
  await tab("Capture");
  assert.is(await gifMs(page), 4 * 500 + 10 * 100);
});

browserTest("a frame of over 512 transfers has true totals, and its PNG is whole while a slice is shown", async () => {
  const strips = `gb.tft.setAddrWindow(0, 0, 159, 127); gb.tft.dataMode();
    for (let i = 0; i < 640; i++) gb.tft.sendBuffer(new Uint16Array(32).fill(gb.frameCount % 2 ? 0xffff : 0));`;
  const source = `import { ColorMode } from "gbmeta";
    export const setup = (gb) => gb.display.init(0, 0, ColorMode.rgb565);
    export function loop(gb) { ${strips} }`;
  const { page, play, tab } = await playProject("cart.ts", source);
  await play(1, "ArrowUp");
  await tab("Inspect");
  // 40,960 bytes at 24 MHz.
  await page.getByText("640, taking 13.65 of 40.0 ms").waitFor();
  await page.getByText("The chart has the first 512").waitFor();
  await page.getByRole("slider", { name: "Slice" }).fill("5");
  await page.getByText("Slice 6:").waitFor();
  await tab("Capture");
  const { channels } = await sharp((await downloadOf(page, () => button(page, "PNG").click())).bytes).stats();
  assert.is(channels[0].min, 255);
});

browserTest("a save state shows in another tab, and brings its marks, its past pictures and its log", async () => {
  const { page, path, play, tab } = await playProject("demo.bin", readFileSync("tests/firmware/demo.bin"));
  const other = await page.context().newPage();
  await other.goto(page.url());
  await studio(other).rewindToStart();
  await studio(other).tab("States");
  await play(3, "KeyX");
  await page.keyboard.press("KeyM");
  await play(17, "ArrowRight");
  await tab("States");
  await button(page, "Save state 1").click();
  await other.getByRole("listitem").getByText("Frame 20").waitFor();
  await button(other, "Load state 1").click();
  await studio(other).arrived(20);
  await studio(other).tab("Log");
  await until(logOf(other), "count 000\ncount 001\n");
  assert.is(await other.locator(".marks i").count(), 1);

  const { x, y, width, height } = await other.getByRole("slider", { name: "Timeline" }).boundingBox();
  await other.mouse.move(x + width / 2, y + height / 2);
  await other.mouse.down();
  const past = String(await headlessFrame(path, 10, "1-3:a 4-20:right"));
  await until(async () => String(await readCanvas(other)) === past, true);
});

test.run();
