import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  browserTest,
  buildPage,
  button,
  chooseFile,
  downloadOf,
  dropFile,
  newPage,
  openPage,
  openSite,
  until,
  useChromium,
} from "../../helpers/browser.ts";
import { openPath } from "../../helpers/carts.ts";
import { startPlay } from "../../helpers/play.ts";
import { scratch } from "../../helpers/scratch.ts";
import { probe, probeCart } from "./probe.ts";
import { studio } from "./studio.ts";

useChromium();
const [url, server] = await Promise.all([buildPage(probeCart), startPlay([probeCart])]);
test.after(server.stop);

/** Presses A until the probe has saved `count`, starting from `from`. */
async function countUp(page: Page, from: number, count: number) {
  await probe(page).hasSaved(from);
  for (let saved = from + 1; saved <= count; saved++) {
    await page.keyboard.press("KeyX");
    await probe(page).hasSaved(saved);
  }
}

async function openTab(beside: Page, address: string) {
  const tab = await beside.context().newPage();
  await tab.goto(address);
  return tab;
}

browserTest("a save survives a reload, and closing the tab the moment that it shows", async () => {
  const page = await openPage(url);
  await countUp(page, 0, 1);
  await page.reload();
  await countUp(page, 1, 2);
  await page.close();
  await probe(await openTab(page, url)).hasSaved(2);
});

browserTest("two tabs do not destroy each other's saves", async () => {
  const first = await openPage(url);
  const second = await openTab(first, url);
  await probe(second).hasSaved(0);
  await countUp(first, 0, 3);
  await countUp(second, 0, 1);
  await first.getByText("also saved in another tab").waitFor();
  await second.reload();
  await probe(second).hasSaved(1);
  await button(second, "Saves").click();
  await second.getByText("Earlier versions (1)").click();
  await button(second, "Restore").click();
  await probe(second).hasSaved(3);
});

browserTest("rewinding past a save does not take it away", async () => {
  const page = await openPage(server.url);
  await countUp(page, 0, 2);
  await studio(page).rewindToStart();
  await studio(page).play(2, "KeyZ");
  await probe(page).hasSaved(0);
  await page.reload();
  await probe(page).hasSaved(2);
});

browserTest("saves go out and come in as the console's own files", async () => {
  const page = await openPage(server.url);
  await countUp(page, 0, 2);
  await button(page, "Saves").click();
  const exported = (await downloadOf(page, () => button(page, "Export all").click())).unzip();
  const machine = (await openPath(probeCart)).start();
  for (const buttons of [16, 0, 16]) machine.step(buttons);
  assert.equal({ ...exported }, Object.fromEntries(machine.readCardChanges()));

  await button(page, "Erase").click();
  await probe(page).hasSaved(0);
  const importFile = (to: Page, name: string, bytes: Uint8Array) =>
    chooseFile(to, "Import", { name, mimeType: "", buffer: Buffer.from(bytes) });
  await importFile(page, "cut.zip", zipSync(exported).subarray(0, 40));
  await page.getByText("cut.zip is a damaged or incomplete zip").waitFor();
  await importFile(page, "saves.zip", zipSync(exported));
  await probe(page).hasSaved(2);

  const elsewhere = await openPage(url);
  await probe(elsewhere).hasSaved(0);
  await button(elsewhere, "Saves").click();
  await importFile(elsewhere, "save (1).sav", exported["probe/SAVE.SAV"]);
  await probe(elsewhere).hasSaved(2);
});

browserTest("a full store is said plainly, and the save still counts while the page is open", async () => {
  const page = await newPage();
  await page.addInitScript(
    'IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); }',
  );
  await page.goto(url);
  await countUp(page, 0, 1);
  await page.getByText("The browser's storage is full").waitFor();
  await button(page, "Restart").click();
  await probe(page).settle();
  await countUp(page, 1, 2);
});

browserTest("a save that is dropped anywhere while Saves is open is imported", async () => {
  const machine = (await openPath(probeCart)).start();
  machine.step(16);
  const path = join(scratch({ "SAVE.SAV": machine.readCardChanges().get("probe/SAVE.SAV") }), "SAVE.SAV");
  const page = await openPage(server.url);
  await probe(page).hasSaved(0);
  await dropFile(page, path);
  await page.getByRole("alert").getByText("import it under Saves").waitFor();
  await button(page, "Saves").click();
  await page.getByText("no saves yet").waitFor();
  await dropFile(page, path);
  await probe(page).hasSaved(1);
});

browserTest("two players of one game on a page do not take each other for another tab", async () => {
  const player = '<gbmeta-player src="game.html" width="400"></gbmeta-player>';
  const page = await openSite(`<script type="module" src="player.js"></script>${player}${player}`, {
    "game.html": readFileSync(new URL(url)),
  });
  const players = [0, 1].map((index) => page.locator("gbmeta-player").nth(index));
  for (const each of players) await probe(each).settle();
  await button(players[0], "a button").click();
  await probe(players[0]).hasSaved(1);
  await probe(players[1]).settle();
  assert.is(await page.getByRole("alert").count(), 0);
});

browserTest("a sandbox says nothing of what a game saves as it starts, and never advises an export", async () => {
  const cart = "export function loop(gb) { gb.save.set(0, gb.frameCount); }";
  const page = await openSite('<iframe src="game.html" sandbox="allow-scripts" width="720" height="450"></iframe>', {
    "game.html": readFileSync(new URL(await buildPage(join(scratch({ "eager.ts": cart }), "eager.ts")))),
  });
  const [frame] = page.mainFrame().childFrames();
  await until(() => frame.evaluate('document.querySelector("gbmeta-player-view")?.model.picture?.frame > 10'), true);
  assert.is(await frame.getByRole("alert").count(), 0);
  await button(frame, "a button").click();
  assert.match(await frame.getByRole("alert").textContent(), /lasts only until you leave\.\s*$/);
});

test.run();
