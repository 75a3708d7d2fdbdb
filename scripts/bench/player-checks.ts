// Scenarios checked the way a browser test would: keys into the player, and screenshots of its canvas. It is as quick
// as we could make it: pages are reused, and frames are stepped inside the page rather than played in real time.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import sharp from "sharp";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../core/screen.ts";
import { BUTTON_NAMES, type ButtonMask } from "../../emulator/board/buttons.ts";
import { distPath } from "../../emulator/node/installation/package-paths.ts";
import { parseInputScript } from "../../emulator/playback/input-script.ts";
import { baselineFolder, baselineName, type Scenario } from "../../emulator/snapshot/scenario.ts";
import { launchChromium } from "../chromium.ts";

/** In the order of `BUTTON_NAMES`. */
const KEYS = ["ArrowDown", "ArrowLeft", "ArrowRight", "ArrowUp", "KeyX", "KeyZ", "KeyU", "KeyH"];
const STUDIO = 'document.querySelector("gbmeta-studio").model';

/** The seconds taken to open the pages, and then to check the scenarios, given by path. Throws if a frame differs. */
export async function timePlayerChecks(
  scenarios: Map<string, Scenario>,
  pageCount: number,
): Promise<{ startS: number; checksS: number }> {
  const launchMs = performance.now();
  const browser = await launchChromium();
  try {
    const pages = await Promise.all(Array.from({ length: pageCount }, () => openPlayer(browser)));
    const readyMs = performance.now();
    const waiting = scenarios.entries();
    await Promise.all(
      pages.map(async (page) => {
        for (const [path, scenario] of waiting) await check(page, scenario, baselineFolder(path));
      }),
    );
    return { startS: (readyMs - launchMs) / 1000, checksS: (performance.now() - readyMs) / 1000 };
  } finally {
    await browser.close();
  }
}

async function openPlayer(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  await page.goto(pathToFileURL(distPath("site/index.html")).href);
  await page.waitForFunction(`${STUDIO}.frame > 0`);
  return page;
}

async function check(
  page: Page,
  { game, seed, input = "", snapshots = [] }: Scenario,
  baselines: string,
): Promise<void> {
  await page.evaluate(`(async (studio) => {
    studio.player.setPaused(true);
    studio.player.bundle = await studio.games.find(({ name }) => name === "${game}").load();
    await studio.resume({ seed: ${seed}, card: new Map(), inputs: [] });
  })(${STUDIO})`);
  const script = parseInputScript(input);
  let frame = 0;
  let held: ButtonMask = 0;
  for (const snapshot of snapshots) {
    while (frame < snapshot) {
      const start = frame++;
      held = await holdKeys(page, held, script.buttonsAt(frame));
      while (frame < snapshot && script.buttonsAt(frame + 1) === held) frame++;
      await step(page, frame - start);
    }
    await compareCanvas(page, join(baselines, baselineName(snapshot)));
  }
  // The player keeps a release until a frame has read it, which must not be the next scenario's first.
  await holdKeys(page, held, 0);
  await step(page, 1);
}

async function step(page: Page, frames: number): Promise<void> {
  await page.evaluate(`(async () => { for (let n = ${frames}; n--; ) await ${STUDIO}.stepForward(); })()`);
}

async function holdKeys(page: Page, held: ButtonMask, wanted: ButtonMask): Promise<ButtonMask> {
  for (const bit of BUTTON_NAMES.keys()) {
    if ((held ^ wanted) & (1 << bit)) await page.keyboard[wanted & (1 << bit) ? "down" : "up"](KEYS[bit]);
  }
  return wanted;
}

async function compareCanvas(page: Page, baseline: string): Promise<void> {
  const screenshot = await page.locator(".screen > canvas").screenshot({ style: ".screen > slot { display: none }" });
  const [actual, expected] = await Promise.all(
    [screenshot, baseline].map((image) =>
      sharp(image).resize(SCREEN_WIDTH, SCREEN_HEIGHT, { kernel: "nearest" }).removeAlpha().raw().toBuffer(),
    ),
  );
  if (!actual.equals(expected)) throw new Error(`The player does not show ${baseline}.`);
}
