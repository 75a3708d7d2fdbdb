import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { browserTest, button, headlessFrame, openPage, readCanvas, until, useChromium } from "../../helpers/browser.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { COINS, coinsCart } from "../../helpers/coins.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";
import { startPlay } from "../../helpers/play.ts";
import { scratch } from "../../helpers/scratch.ts";
import { studio, useProjects } from "./studio.ts";

useChromium();
const { playProject, servers } = useProjects();

async function assertTestsPass(cwd: string) {
  const { status, stdout, stderr } = await gbmeta(["test"], { cwd });
  assert.is(status, 0, stdout + stderr);
}

/** Makes a scenario's baselines, changes its game, and opens it. */
async function openFailing(file: string, before: string | Uint8Array, after: string | Uint8Array, scenario: string) {
  const cwd = scratch({ [file]: before, "walk.scenario.json": scenario });
  assert.is((await gbmeta(["test", "--update"], { cwd })).status, 0);
  writeFileSync(join(cwd, file), after);
  servers.push(await startPlay(["walk.scenario.json"], cwd));
  const page = await openPage(servers[0].url);
  await verdict(page, "fails");
  return { cwd, page, ...studio(page) };
}

const verdict = (page: Page, word: string) =>
  page.getByRole("heading", { name: `walk.scenario.json ${word}` }).waitFor();

browserTest("a scenario opens with its own folder and cable", async () => {
  const choices = { folder: "ASIDE", usb: "out" };
  const cwd = scratch({
    "demo/demo.bin": readFileSync("tests/firmware/demo.bin"),
    "demo/COUNT.TXT": "041",
    "walk.scenario.json": JSON.stringify({ game: "./demo", ...choices, steps: [{ wait: 9 }, { expect: "false" }] }),
  });
  servers.push(await startPlay(["walk.scenario.json"], cwd));
  const page = await openPage(servers[0].url);
  await verdict(page, "fails");
  await until(studio(page).frame, 9);
  const expected = await headlessFrame(join(cwd, "demo"), 9, "", choices);
  assert.ok(String(expected) !== String(await headlessFrame(join(cwd, "demo"), 9)), "the folder makes no difference");
  await until(async () => String(await readCanvas(page)) === String(expected), true);
});

for (const { kind, file, build } of COINS) {
  browserTest(`a failing test of ${kind} opens where it fails, is played on, saved over, and passes`, async () => {
    const head = `{
  "game": "./${file}",
  "steps": [
    // Start.
    { "until": "mode == TITLE" },
    { "press": "a" },
    { "hold": "right", "wait": 4 },`;
    const tail = `
    { "expect": "hero.x == 8" }, // Eight pixels.
    { "snapshot": "there" }
  ]
}`;
    const { cwd, page, frame, play, seek } = await openFailing(file, build(), build("slow"), head + tail);
    const failing = await frame();
    assert.is(failing, file === "cart.ts" ? 6 : 7);
    await page.getByText("hero.x is 4").waitFor();

    await seek(failing);
    await play(2, "ArrowRight");
    await button(page, "Save over test").click();
    await page.getByText("These never do").waitFor();
    await seek(failing + 2);
    await play(3, "ArrowRight");
    await button(page, "Save over test").click();
    await verdict(page, "passes");
    const saved = readFileSync(join(cwd, "walk.scenario.json"), "utf8");
    assert.is(saved, `${head}\n    { "hold": "right", "wait": 4 },${tail}`);
    await assertTestsPass(cwd);
  });

  browserTest(`the Watch tab follows ${kind} along the timeline, and its expects are saved as steps`, async () => {
    const { project, page, play, seek, tab } = await playProject(file, build());
    await play(1);
    await tab("Watch");
    const field = page.getByLabel("Expression");
    await field.fill("1 + hero.li");
    await until(
      () => page.locator("datalist option").evaluateAll((all) => all.map(({ value }) => value)),
      ["1 + hero.lives"],
    );
    const watched = ["hero.x", "mode", "$still", "scroe"];
    for (const text of watched) {
      await field.fill(text);
      await field.press("Enter");
    }
    const values = () => page.locator("gbmeta-watch-panel output").allTextContents();
    const typo = 'unknown name "scroe". Did you mean "score"?';
    await play(1, "KeyX");
    await play(3, "ArrowRight");
    await play(2);
    await until(values, ["6", "PLAYING (2)", "2", typo]);
    await button(page, "Expect hero.x").click();
    await seek(1);
    await until(values, ["0", "TITLE (1)", "0", typo]);
    await button(page, "Expect mode").click();
    await seek(7);
    await page.keyboard.press("KeyM");
    await tab("Test");
    await page.getByLabel("Name of the mark on frame 7").fill("resting");
    await page.getByLabel("Test name").fill("walk");
    await button(page, "Save as test").click();
    await page.getByText("Saved walk.scenario.json").waitFor();
    const { strict, steps } = JSON.parse(readFileSync(join(project, "walk.scenario.json"), "utf8"));
    assert.is(strict, true);
    assert.equal(steps, [
      { wait: 1 },
      { expect: "mode == TITLE" },
      { input: "1:a 2-4:right" },
      { wait: 2 },
      { expect: "hero.x == 6" },
      { snapshot: "resting" },
    ]);
    assert.equal(readdirSync(join(project, "walk.snapshots")), ["resting.png"]);
    await assertTestsPass(project);
  });
}

browserTest("a wrong picture flips with its baseline, is accepted alone, and follows a new build", async () => {
  const scenario = JSON.stringify({ game: "./cart.ts", input: "1:a 2-70:right", snapshots: [1, 9, 70] });
  const { cwd, page, frame, arrived } = await openFailing("cart.ts", coinsCart(), coinsCart("slow"), scenario);
  assert.is(await frame(), 9);
  const [expected, actual] = await Promise.all(
    [coinsCart(), coinsCart("slow")].map((cart) => headlessFrame(scratch({ "cart.ts": cart }), 9, "1:a 2-70:right")),
  );
  await button(page, "Expected").click();
  assertSamePixels(await readCanvas(page), expected);
  await button(page, "Actual").click();
  assertSamePixels(await readCanvas(page), actual);

  await button(page, "Accept picture").click();
  await arrived(70);
  await verdict(page, "fails");
  assert.match((await gbmeta(["test"], { cwd })).stdout, /walk.scenario.json\n +frame 70: /);
  // The test's game has saved by now, which is no save of the user's.
  assert.equal(await page.evaluate('document.querySelector("gbmeta-studio").model.player.saves.listFiles()'), []);

  writeFileSync(join(cwd, "cart.ts"), coinsCart());
  await arrived(9);
  await button(page, "Accept picture").click();
  await verdict(page, "passes");
  await assertTestsPass(cwd);
});

test.run();
