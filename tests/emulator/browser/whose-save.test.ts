import { createHash } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { distPath } from "../../../emulator/node/installation/package-paths.ts";
import {
  browserTest,
  buildPage,
  button,
  chooseFile,
  downloadOf,
  newPage,
  openPage,
  openSite,
  readCanvas,
  until,
  useChromium,
} from "../../helpers/browser.ts";
import { chores, consoleSave, scoreCart } from "../../helpers/chores.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { startPlay } from "../../helpers/play.ts";
import { scratch } from "../../helpers/scratch.ts";
import { studio } from "./studio.ts";

useChromium();
const SITE = pathToFileURL(distPath("site/index.html")).href;
const servers: Awaited<ReturnType<typeof startPlay>>[] = [];
test.after.each(() => Promise.all(servers.splice(0).map(({ stop }) => stop())));

const file = (name: string, bytes: Uint8Array) => ({ name, mimeType: "", buffer: Buffer.from(bytes) });
const shows = (page: Page, score: number) => until(async () => (await readCanvas(page, 1))[0] - 1, score);

/** Does something that starts a game, and waits until that one is in its loop. */
async function starting(page: Page, act: () => Promise<unknown>) {
  const player = 'document.querySelector("gbmeta-studio").model.player';
  await page.evaluate(`void (window.earlier = ${player}.saves)`);
  await act();
  await page.waitForFunction(`${player}.saves !== earlier && ${player}.picture?.frame > 3`);
}

const pick = (page: Page, name: string, bytes: Uint8Array) =>
  starting(page, () => chooseFile(page, "Open .bin", file(name, bytes)));

async function scoreUpTo(page: Page, from: number, to: number) {
  await shows(page, from);
  await page.locator("gbmeta-console").focus();
  for (let score = from + 1; score <= to; score++) {
    await page.keyboard.press("KeyX");
    await shows(page, score);
  }
}

/** Does something in the Saves panel that restarts the game. */
async function inSaves(page: Page, act: () => Promise<unknown>, score: number) {
  await button(page, "Saves").click();
  await act();
  await page.keyboard.press("Escape");
  await shows(page, score);
}

/** Serves a game at one address, as the default port does from day to day. */
async function serve(page: Page, game: string, cwd: string) {
  const port = servers[0] && new URL(servers[0].url).port;
  await page.goto("about:blank");
  await servers.pop()?.stop();
  servers.push(await startPlay([game], cwd, port));
  await page.goto(servers[0].url);
}

const card = (...folders: string[]) =>
  zipSync({
    "loader.bin": chores("LOAD"),
    ...Object.fromEntries(folders.map((name) => [`${name}/game.bin`, chores(name)])),
  });

browserTest("two games called firmware.bin, or two whole cards, have separate saves", async () => {
  const page = await openPage(SITE);
  for (const [name, one, other] of [
    ["firmware.bin", chores(), chores("PONG")],
    ["card.zip", card("DEMO"), card("PONG")],
  ] as const) {
    await pick(page, name, one);
    await scoreUpTo(page, 0, 2);
    await pick(page, name, other);
    await scoreUpTo(page, 0, 1);
    await inSaves(page, () => button(page, "Erase").click(), 0);
    await pick(page, name, one);
    await shows(page, 2);
  }
});

browserTest("two pages that were built from a src/cart.ts have separate saves", async () => {
  const cwd = scratch({ "one/src/cart.ts": scoreCart("// one"), "two/src/cart.ts": scoreCart("// two") });
  const [one, two] = await Promise.all(["one", "two"].map((name) => buildPage(join(cwd, name, "src"))));
  const page = await openPage(one);
  await scoreUpTo(page, 0, 2);
  await page.goto(two);
  await scoreUpTo(page, 0, 1);
  await page.goto(one);
  await shows(page, 2);
});

browserTest("a compiled game keeps its saves when it is served, picked, renamed and rebuilt", async () => {
  const cwd = scratch({ "Game/Game.bin": chores() });
  const page = await newPage();
  await serve(page, "Game", cwd);
  await page.waitForFunction('document.querySelector("gbmeta-studio").model.frame > 3');
  await scoreUpTo(page, 0, 1);
  await starting(page, () => chooseFile(page, "Open folder", join(cwd, "Game")));
  await scoreUpTo(page, 1, 2);
  await pick(page, "Game (1).bin", chores());
  await scoreUpTo(page, 2, 3);
  await pick(page, "v2.bin", chores("DEMO", "chores-O2.bin"));
  await shows(page, 3);
});

browserTest("the element finds the same saves at any address", async () => {
  const html = '<script type="module" src="player.js"></script><gbmeta-player src="Game.bin"></gbmeta-player>';
  const page = await openSite(html, { "Game.bin": chores(), download: chores() });
  const element = 'document.querySelector("gbmeta-player")';
  const sources = ['"download?f=Game.bin"', 'URL.createObjectURL(await (await fetch("Game.bin")).blob())'];
  for (const [score, source] of sources.entries()) {
    await page.waitForFunction(`${element}.frame > 3`);
    await scoreUpTo(page, score, score + 1);
    await page.evaluate(
      `(async () => { ${element}.src = ${source}; await new Promise((on) => (${element}.onload = on)); })()`,
    );
  }
  await page.waitForFunction(`${element}.frame > 3`);
  await shows(page, 2);
});

browserTest("a served cart keeps its saves when its folder is renamed, and a copy of it starts afresh", async () => {
  const cwd = scratch({ "pong/cart.ts": scoreCart(), "copy/pong/cart.ts": scoreCart() });
  const page = await newPage();
  await serve(page, "pong", cwd);
  await scoreUpTo(page, 0, 2);
  await serve(page, "copy/pong", cwd);
  await shows(page, 0);
  renameSync(join(cwd, "pong"), join(cwd, "tennis"));
  writeFileSync(join(cwd, "tennis/cart.ts"), scoreCart("// edited"));
  await serve(page, "tennis", cwd);
  await shows(page, 2);
});

browserTest("a save is imported into the folder that the game reads, though it has not run since", async () => {
  const page = await openPage(SITE);
  await pick(page, "whg.bin", chores());
  await scoreUpTo(page, 0, 2);
  await button(page, "Pause").click();
  await button(page, "Saves").click();
  const { bytes } = await downloadOf(page, () => button(page, "Export SAVE.SAV").click());
  await button(page, "Erase").click();
  await page.getByText("This game has no saves yet").waitFor();
  await chooseFile(page, "Import", file("PONG.sav", consoleSave("PONG", 1)));
  await page.getByText('PONG.sav is the save of another game, whose folder starts with "PONG"').waitFor();
  await chooseFile(page, "Import", file("backup.sav", bytes));
  await page.getByText("These are the console's own files").waitFor();
  await page.keyboard.press("Escape");
  await button(page, "Play").click();
  await shows(page, 2);
});

browserTest("on a whole card, a save returns to its own game", async () => {
  const page = await openPage(SITE);
  await pick(page, "card.zip", card("DEMO", "PONG"));
  await scoreUpTo(page, 0, 1);
  const importSave = async () => {
    await chooseFile(page, "Import", file("SAVE.SAV", consoleSave("PONG", 9)));
    await page.getByText("PONG/SAVE.SAV").waitFor();
  };
  await inSaves(page, importSave, 1);
});

browserTest("a console's save beside the game wins, is listed, can be erased, and hides nothing for good", async () => {
  const page = await openPage(SITE);
  await pick(page, "Game.bin", chores());
  await scoreUpTo(page, 0, 1);
  await pick(page, "Game.zip", zipSync({ "Game.bin": chores(), "SAVE.SAV": consoleSave("DEMO", 9) }));
  await shows(page, 9);
  const restore = (row: "first" | "last") => async () => {
    await page.getByText("Earlier versions").click();
    await page.getByRole("button", { name: "Restore" })[row]().click();
  };
  await inSaves(page, () => page.getByText("330 bytes, came with the game").waitFor(), 9);
  await inSaves(page, restore("first"), 1);
  await inSaves(page, () => button(page, "Erase").click(), 0);
  await inSaves(page, restore("last"), 9);
});

browserTest("with storage forbidden, a save lasts through a change of game", async () => {
  const page = await newPage();
  await page.addInitScript('IDBFactory.prototype.open = () => { throw new DOMException("", "SecurityError"); }');
  await page.goto(SITE);
  await pick(page, "Game.bin", chores());
  await scoreUpTo(page, 0, 1);
  await pick(page, "Pong.bin", chores("PONG"));
  await pick(page, "Game.bin", chores());
  await shows(page, 1);
});

browserTest("the Saves panel shows what is written while it is open", async () => {
  const page = await openPage(await buildPage(join(scratch({ "pong/cart.ts": scoreCart() }), "pong")));
  await button(page, "Saves").click();
  await page.getByText("This game has no saves yet").waitFor();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await scoreUpTo(other, 0, 1);
  await page.getByText("pong/SAVE.SAV").waitFor();
});

browserTest("a recorded test's card does not hide the user's later edit of a file that the game changed", async () => {
  const cwd = scratch({ "Game/Game.bin": chores(), "Game/hero.bmp": "A picture" });
  const page = await newPage();
  await serve(page, "Game", cwd);
  await page.waitForFunction('document.querySelector("gbmeta-studio").model.frame > 3');
  await page.reload();
  await page.waitForFunction('document.querySelector("gbmeta-studio").model.frame > 3');
  await page.getByLabel("Test name").fill("hero");
  await button(page, "Save as test").click();
  await page.getByText("Saved hero.scenario.json").waitFor();
  const printed = async () => (await gbmeta(["run", "Game", "--frames", "3", "--sd", "hero.sd"], { cwd })).stderr;
  assert.match(await printed(), "hero 000041a1");
  writeFileSync(join(cwd, "Game/hero.bmp"), "B picture");
  assert.match(await printed(), "hero 00004275");
});

const FILL_DATABASES = `async (json) => {
  const revive = (_, value) => (value?.["@"] ? new globalThis[value["@"]](value.values) : value);
  for (const { database, store, entries } of JSON.parse(json, revive)) {
    const request = indexedDB.open(database);
    request.onupgradeneeded = () => {
      const table = request.result.createObjectStore(store);
      for (const [key, value] of entries) table.put(value, key);
    };
    await new Promise((done) => (request.onsuccess = done));
    request.result.close();
  }
}`;

browserTest("the saves and states that 0.1.0 left in a browser open whole", async () => {
  const cwd = scratch({ "game/cart.ts": scoreCart() });
  // 0.1.0 kept a served game's saves under the hash of its path.
  const key = `game-${createHash("sha256").update(join(cwd, "game/cart.ts")).digest("hex").slice(0, 12)}`;
  const stored = gunzipSync(readFileSync("tests/data/stored-by-0.1.0/indexed-db.json.gz")).toString();
  servers.push(await startPlay(["game"], cwd));
  const page = await openPage(`${servers[0].url}api/session`);
  await page.evaluate(`(${FILL_DATABASES})(${JSON.stringify(stored.replaceAll("game-275687c42416", key))})`);
  await page.goto(servers[0].url);
  await shows(page, 4);
  await inSaves(page, () => page.getByText("Earlier versions (2)").waitFor(), 4);
  await studio(page).tab("States");
  await button(page, "Load state 2").click();
  await shows(page, 3);
  await pick(page, "Chores.bin", chores());
  await shows(page, 7);
  await button(page, "Load state 1").click();
  await shows(page, 1);
});

test.run();
