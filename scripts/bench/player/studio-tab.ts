import { spawn } from "node:child_process";
import type { Browser, Page } from "playwright-core";
import type { ButtonMask } from "../../../emulator/board/buttons.ts";
import { distPath } from "../../../emulator/node/installation/package-paths.ts";

/**
 * Runs in the page before its scripts. Code for the page is given as text, since tsx adds calls to helpers that the
 * page lacks. `shown(test)` gives the time of the first refresh after the player's state has passed the test.
 */
const HELPERS = `
  Object.defineProperty(window, "studio", { get: () => document.querySelector("gbmeta-studio")?.model });
  window.now = () => performance.timeOrigin + performance.now();
  window.shown = (test) => new Promise((resolve) => {
    const check = () => {
      if (!test(studio.player)) return;
      studio.removeEventListener("change", check);
      requestAnimationFrame(() => resolve(now()));
    };
    studio.addEventListener("change", check);
  });`;

/** Serves a game with `gbmeta play`, and gives `use` a tab in which it runs. */
export async function withStudio<Result>(
  browser: Browser,
  game: string,
  use: (tab: Page) => Promise<Result>,
): Promise<Result> {
  const server = spawn(process.execPath, [distPath("cli.js"), "play", game, "--port", "0", "--no-open"]);
  const tab = await browser.newPage();
  try {
    const url = await new Promise<string>((resolve, reject) => {
      server.stdout.on("data", (chunk) => /http:\S+/.exec(chunk)?.forEach(resolve));
      server.on("exit", () => reject(new Error(`gbmeta play ${game} did not start.`)));
    });
    await tab.addInitScript(HELPERS);
    await tab.goto(url);
    await tab.waitForFunction("studio?.frame > 0 || studio?.player.failure");
    return await use(tab);
  } finally {
    await tab.close();
    server.kill();
  }
}

/** Leaves the game paused as if these frames had been played. */
export async function playThrough(tab: Page, inputs: ArrayLike<ButtonMask>): Promise<void> {
  await tab.evaluate("studio.player.setPaused(true)");
  await tab.evaluate(`studio.resume({ seed: 0, card: new Map(), inputs: [${Array.from(inputs)}] })`);
}
