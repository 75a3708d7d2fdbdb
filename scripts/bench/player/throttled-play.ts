import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";
import { SAMPLE_RATE } from "../../../emulator/board/speaker.ts";
import { playInput } from "../games/play-input.ts";
import { printFigure, printHeading } from "../report.ts";
import { playThrough, withStudio } from "./studio-tab.ts";
import { measureOwnThrottle, SLOWDOWN, throttle } from "./throttle.ts";

const FRAMES_TO_GET_INTO_PLAY = 600;
const THROTTLED_PLAY_MS = 4000;

export async function measureThrottled(browser: Browser, games: string[]): Promise<void> {
  const { page, worker } = await withStudio(browser, games[0], measureOwnThrottle);
  printHeading(`Play with sound under ${SLOWDOWN}x CPU throttling`);
  console.log(
    `  Chromium's throttle slows the page ${page.toFixed(1)}x and the worker ${worker.toFixed(1)}x,` +
      ` so the worker is slowed ${SLOWDOWN}x more by spinning.`,
  );
  for (const game of games) {
    const value = 100 * (await withStudio(browser, game, measureSpeed));
    printFigure({
      name: basename(game),
      value,
      unit: "%",
      baseline: 100,
      baselineName: "full speed",
      moreIsBetter: true,
      target: 0.98,
    });
  }
}

/** The seconds of sound that reach the speakers in each second of real time. */
async function measureSpeed(tab: Page): Promise<number> {
  const inputs = Array.from(playInput(2 * FRAMES_TO_GET_INTO_PLAY));
  await playThrough(tab, inputs.slice(0, FRAMES_TO_GET_INTO_PLAY));
  await throttle(tab);
  await tab.evaluate(`{
    const { player } = studio;
    const { play } = player.sound;
    window.chunks = [];
    player.sound.play = (samples) => {
      chunks.push({ at: now(), length: samples.length });
      play.call(player.sound, samples);
      player.buttons.set("script", [${inputs}][studio.frame] ?? 0);
    };
  }`);
  // Resumes, and is the key press that allows sound.
  await tab.keyboard.press("KeyP");
  await sleep(THROTTLED_PLAY_MS);
  const chunks = await tab.evaluate<{ at: number; length: number }[]>("chunks");
  if (chunks.length < 2) return 0;
  const samples = chunks.slice(0, -1).reduce((sum, { length }) => sum + length, 0);
  return samples / SAMPLE_RATE / ((chunks[chunks.length - 1].at - chunks[0].at) / 1000);
}
