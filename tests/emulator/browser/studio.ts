import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { test } from "uvu";
import { distPath } from "../../../emulator/node/installation/package-paths.ts";
import { button, openPage, until } from "../../helpers/browser.ts";
import { startPlay } from "../../helpers/play.ts";
import { scratch } from "../../helpers/scratch.ts";

export const SITE = pathToFileURL(distPath("site/index.html")).href;

/** A hang that, unlike an endless loop, leaves the processor to the other tests. */
export const WAIT_FOR_EVER =
  "Atomics.wait(new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer), 0, 0)";

/** Stops each test's servers after it. */
export function useProjects() {
  const servers: Awaited<ReturnType<typeof startPlay>>[] = [];
  test.after.each(() => Promise.all(servers.splice(0).map(({ stop }) => stop())));
  return {
    servers,
    /** Runs `gbmeta play` in a new project, with its page paused before frame 1. */
    async playProject(name: string, contents: string | Uint8Array) {
      const project = scratch({ [name]: contents });
      const server = await startPlay([name], project);
      servers.push(server);
      const page = await openPage(server.url);
      const controls = studio(page);
      await controls.rewindToStart();
      return { project, path: join(project, name), page, ...controls };
    },
  };
}

/** Drives the studio frame by frame through its own controls, so that nothing depends on real time. */
export function studio(page: Page) {
  const frame = async () => Number(await page.locator("gbmeta-timeline output").textContent());
  // The counter runs ahead to where the game is going, so this asks the picture.
  const arrived = (expected: number) =>
    until(
      () =>
        page.evaluate(
          '(({ player, frame }) => [frame, player.picture?.frame])(document.querySelector("gbmeta-studio").model)',
        ),
      [expected, expected],
    );
  const seek = async (target: number) => {
    await page.getByRole("slider", { name: "Timeline" }).fill(String(target));
    await arrived(target);
    await page.locator("gbmeta-console").focus();
  };
  return {
    frame,
    arrived,
    seek,
    tab: (name: string) => page.getByRole("tab", { name }).click(),
    /** Waits for the game to run, then pauses it and takes it back to before frame 1. */
    async rewindToStart() {
      await until(async () => (await frame()) > 0, true);
      await button(page, "Pause").click();
      await seek(0);
    },
    async play(frames: number, ...keys: string[]) {
      for (const key of keys) await page.keyboard.down(key);
      for (let now = await frame(), last = now + frames; now < last; now++) {
        await page.keyboard.press("Period");
        await arrived(now + 1);
      }
      for (const key of keys) await page.keyboard.up(key);
    },
  };
}
