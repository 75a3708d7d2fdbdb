import type { Page } from "playwright-core";
import { button, until } from "../../helpers/browser.ts";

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
