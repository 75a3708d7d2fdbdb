import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import sharp from "sharp";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  browserTest,
  button,
  chooseFile,
  downloadOf,
  dropFile,
  headlessFrame,
  openPage,
  readCanvas,
  until,
  useChromium,
} from "../../helpers/browser.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";
import { startPlay } from "../../helpers/play.ts";
import { scratch } from "../../helpers/scratch.ts";
import { SITE, studio, useProjects, WAIT_FOR_EVER } from "./studio.ts";

useChromium();
const DEMO = "tests/firmware/demo.bin";

/** Its picture depends on all its input so far, on its saves, and on functions that engines round differently. */
const wanderer = (extra = "") => `import { Button } from "gbmeta";
let x = 1;
export function loop(gb) {
  if (gb.buttons.repeat(Button.right, 0)) x += 3;
  if (gb.buttons.pressed(Button.a)) gb.save.set(0, gb.save.get(0) + 1);
  for (let i = 0; i < 80 * 8; i++) {
    const noise = (Math.sin(i + x) + Math.pow(1.0001, i + 0.5) + Math.random()) * 2 ** 50;
    gb.display.setColor((noise % 65536) + gb.save.get(0) & 0xffff);
    gb.display.drawPixel(i % 80, (i / 80) | 0);
  }
  ${extra}
}`;

const { playProject, servers } = useProjects();

async function saveAsTest(page: Page, name: string) {
  await page.getByLabel("Test name").fill(name);
  await button(page, "Save as test").click();
  await page.getByText(`Saved ${name}.scenario.json`).waitFor();
}

async function assertTestsPass(cwd: string) {
  const { status, stdout, stderr } = await gbmeta(["test"], { cwd });
  assert.is(status, 0, stdout + stderr);
}

for (const [kind, name, contents] of [
  ["a cart", "cart.ts", wanderer()],
  ["firmware", "demo.bin", readFileSync(DEMO)],
] as const) {
  browserTest(
    `${kind} shows Node's frames, and passes the tests saved after a rewind and over earlier saves`,
    async () => {
      const { project, path, page, play, seek, rewindToStart } = await playProject(name, contents);
      await play(3, "ArrowRight");
      await page.keyboard.press("KeyM");
      await play(3, "ArrowDown", "KeyX");
      await page.keyboard.press("KeyM");
      assertSamePixels(await readCanvas(page), await headlessFrame(path, 6, "1-3:right 4-6:down+a"));
      await seek(4);
      await play(3, "KeyD");
      await page.keyboard.press("KeyM");
      assertSamePixels(await readCanvas(page), await headlessFrame(path, 7, "1-3:right 4:down+a 5-7:right"));
      await saveAsTest(page, "rewound");
      const scenario = (test: string) => JSON.parse(readFileSync(join(project, `${test}.scenario.json`), "utf8"));
      assert.equal(scenario("rewound"), {
        game: `./${name}`,
        input: "1-3:right 4:down+a 5-7:right",
        snapshots: [3, 7],
        strict: true,
      });

      await page.reload();
      await rewindToStart();
      await play(3, "ArrowRight");
      assert.not.equal(await readCanvas(page), [...(await headlessFrame(path, 3, "1-3:right"))]);
      await saveAsTest(page, "with saves");
      assert.is(scenario("with saves").sd, "./with saves.sd");
      await assertTestsPass(project);
    },
  );

  browserTest(`a save state of ${kind} outlives the page, with the play that led to it`, async () => {
    const { path, page, play, seek, tab, arrived, rewindToStart } = await playProject(name, contents);
    await play(18, "ArrowRight");
    await tab("States");
    await button(page, "Save state 2").click();
    await page.getByRole("listitem").getByText("Frame 18").waitFor();
    await page.reload();
    await rewindToStart();
    await tab("States");
    await button(page, "Load state 2").click();
    await arrived(18);
    assertSamePixels(await readCanvas(page), await headlessFrame(path, 18, "1-18:right"));
    await seek(5);
    assertSamePixels(await readCanvas(page), await headlessFrame(path, 5, "1-5:right"));
  });
}

browserTest("saving the source lands on the same frame, through a build error, a crash and a hang", async () => {
  const { project, path, page, play, arrived } = await playProject("cart.ts", wanderer());
  await play(5, "ArrowRight");
  const before = await readCanvas(page);
  writeFileSync(path, wanderer("let = ;"));
  await page.getByRole("alert").getByText("cart.ts:11:").waitFor();
  assertSamePixels(await readCanvas(page), before);

  writeFileSync(path, wanderer('if (gb.frameCount === 3) throw new Error("oops");'));
  await page
    .getByRole("alert")
    .getByText(/crashed in frame 3: Error: oops\s+at cart.ts:11/)
    .waitFor();

  writeFileSync(path, wanderer(`if (gb.frameCount === 4) ${WAIT_FOR_EVER};`));
  await page.getByRole("alert").getByText("hung in frame 4").waitFor();

  writeFileSync(path, wanderer('gb.display.fillRect(x, 9, 9, 9); console.log("<i>", x);'));
  await arrived(5);
  assertSamePixels(await readCanvas(page), await headlessFrame(path, 5, "1-5:right"));
  assert.is(await page.getByRole("alert").count(), 0);
  await saveAsTest(page, "reloaded");
  await assertTestsPass(project);
  await studio(page).tab("Log");
  assert.is(await page.getByRole("log").innerText(), "<i> 4\n<i> 7\n<i> 10\n<i> 13\n<i> 16\n");
});

browserTest("a frame that never ends leaves the page responsive, and the frames before it within reach", async () => {
  const { path, page, play, seek, tab } = await playProject(
    "cart.ts",
    wanderer(`if (gb.buttons.pressed(Button.b)) ${WAIT_FOR_EVER};`),
  );
  await play(3, "ArrowRight");
  await page.keyboard.down("KeyZ");
  await page.keyboard.press("Period");
  await tab("Log");
  await page.getByText("What the game prints shows here").waitFor();
  await page.getByRole("alert").getByText("hung in frame 4").waitFor();
  await seek(2);
  assertSamePixels(await readCanvas(page), await headlessFrame(path, 2, "1-2:right"));
});

browserTest(
  "dragging the timeline shows the past before the game has moved, and letting go takes it there",
  async () => {
    const { path, page, play, frame, arrived } = await playProject("cart.ts", wanderer());
    await play(4, "ArrowRight");
    const { x, y, width, height } = await page.getByRole("slider", { name: "Timeline" }).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    const past = String(await headlessFrame(path, 2, "1-2:right"));
    await until(async () => String(await readCanvas(page)) === past, true);
    assert.is(await page.evaluate('document.querySelector("gbmeta-studio").model.player.picture.frame'), 4);
    await page.mouse.up();
    await arrived(2);
    await page.keyboard.press("KeyF");
    await until(async () => (await frame()) > 10, true);
  },
);

browserTest("the site plays a dropped game whose name is HTML, and its downloaded test passes anywhere", async () => {
  const page = await openPage(SITE);
  const { play, rewindToStart } = studio(page);
  const demo = readFileSync(DEMO);
  const folder = scratch({ "<u onclick=x>demo.bin": demo, "picked/inner.bin": demo, "picked/COUNT.TXT": "041" });
  await chooseFile(page, "Open .bin or .zip", { name: "notes.bin", mimeType: "", buffer: Buffer.from("not a game") });
  await page.getByRole("alert").getByText("notes.bin").waitFor();
  await chooseFile(page, "Open .bin or .zip", { name: "cart.ts", mimeType: "", buffer: Buffer.from(wanderer()) });
  await page.getByRole("alert").getByText("Run gbmeta play").waitFor();
  await dropFile(page, join(folder, "<u onclick=x>demo.bin"));
  await page.getByRole("img", { name: "Screen of <u onclick=x>demo" }).waitFor();
  assert.is(await page.locator("u").count(), 0);
  await rewindToStart();
  await play(3, "ArrowUp");
  await assertTestsPass(scratch((await downloadOf(page, () => button(page, "Save as test").click())).unzip()));

  await dropFile(page, join(folder, "picked"));
  await page.getByRole("alert").getByText("Use Open folder instead").waitFor();
  await chooseFile(page, "Open folder", join(folder, "picked"));
  await page.getByRole("img", { name: "Screen of inner" }).waitFor();

  servers.push(await startPlay(["hello"], folder));
  await page.goto(servers[0].url);
  await rewindToStart();
  await dropFile(page, join(folder, "picked"));
  await page.getByRole("img", { name: "Screen of inner" }).waitFor();
  await rewindToStart();
  await play(3, "ArrowUp");
  assertSamePixels(await readCanvas(page), await headlessFrame(join(folder, "picked"), 3, "1-3:up"));
  await assertTestsPass(scratch((await downloadOf(page, () => button(page, "Save as test").click())).unzip()));
});

browserTest("a cart from the gallery can be inspected slice by slice, and captured", async () => {
  const page = await openPage(SITE);
  const { play, tab, rewindToStart } = studio(page);
  await button(page, "tiling").click();
  await rewindToStart();
  await play(6, "ArrowRight");
  const [previous, frame] = await Promise.all([5, 6].map((frames) => headlessFrame("tiling", frames, "1-6:right")));
  assertSamePixels(await readCanvas(page), frame);

  await tab("Capture");
  const png = await downloadOf(page, () => button(page, "PNG").click());
  const rgb = await sharp(png.bytes).raw().toBuffer();
  assertSamePixels(
    frame.map((_, i) => ((rgb[i * 3] >> 3) << 11) | ((rgb[i * 3 + 1] >> 2) << 5) | (rgb[i * 3 + 2] >> 3)),
    frame,
  );
  const gif = await downloadOf(page, () => button(page, "GIF").click());
  assert.equal([gif.name, (await sharp(gif.bytes).metadata()).delay], ["tiling-6.gif", Array(6).fill(40)]);

  await tab("Inspect");
  const { x, y, width } = await page.locator("gbmeta-console canvas").boundingBox();
  await page.mouse.move(x + (width / 160) * 30.5, y + (width / 160) * 100.5);
  await page.getByText(`0x${frame[100 * 160 + 30].toString(16).padStart(4, "0")}`).waitFor();
  await page.getByText("16, taking 13.65 of 40.0 ms").waitFor();
  await page.getByRole("slider", { name: "Slice" }).fill("2");
  await page.getByText("Slice 3: rows 16–23, 2560 bytes").waitFor();
  assertSamePixels(await readCanvas(page), [...frame.subarray(0, 24 * 160), ...previous.subarray(24 * 160)]);
});

browserTest("writing to a buffer that the DMA owns is warned of, with its rows", async () => {
  const { page, play } = await playProject(
    "cart.ts",
    `import { ColorMode } from "gbmeta";
    export function loop(gb) {
      const buffer = new Uint16Array(160 * 8);
      gb.display.init(0, 0, ColorMode.rgb565);
      gb.tft.setAddrWindow(0, 8, 159, 15);
      gb.tft.dataMode();
      gb.tft.sendBuffer(buffer);
      buffer.fill(1);
    }`,
  );
  await play(1);
  await page.getByRole("region", { name: "Warnings" }).getByText("frame 1: rows 8-15 were damaged").waitFor();
});

test.run();
