// The player in Chromium: a built page's size, how soon it answers, and whether games keep up on a slow processor.
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { CHROMIUM_PATH, launchChromium } from "../chromium.ts";
import { gameFolders } from "./games/game-folders.ts";
import { playInput } from "./games/play-input.ts";
import { playThrough, withStudio } from "./player/studio-tab.ts";
import { measureThrottled } from "./player/throttled-play.ts";
import { type BenchOptions, median, printFigure, printHeading } from "./report.ts";

const WASM4_EXPORT_BYTES = 78_644;
const REFRESH_MS = 1000 / 60;
const FRAME_MS = 40;
const TEN_MINUTES_MS = 600_000;
/** The spares run two and a half replays between them, on a quarter of a processor. */
const IDLE_PER_REPLAY = 10;
const DEMO_FIRMWARE = join(PACKAGE_ROOT, "tests/firmware/demo.bin");
/** Rewinding is timed on this many of the real games, evenly spread. */
const GAMES_REWOUND = 4;

export async function bench({ games }: BenchOptions): Promise<void> {
  printHeading("The player");
  if (!CHROMIUM_PATH) return console.log("  Left out: Chromium was not found.");
  const folder = mkdtempSync(join(tmpdir(), "gbmeta-bench-"));
  const browser = await launchChromium();
  const realGames = games ? gameFolders(games) : [];
  const rewound = realGames.filter((_, index) => index % Math.ceil(realGames.length / GAMES_REWOUND) === 0);
  try {
    measurePageSize(join(folder, "hello.html"));
    cpSync(join(PACKAGE_ROOT, "carts/tilemap"), folder, { recursive: true });
    await withStudio(browser, folder, (tab) => measureReload(tab, join(folder, "cart.ts")));
    await withStudio(browser, DEMO_FIRMWARE, measureKeyPress);
    for (const cart of ["shading", "tilemap", "raster"])
      await withStudio(browser, cart, (tab) => measureRewind(tab, cart, 2000));
    for (const game of [DEMO_FIRMWARE, ...rewound])
      await withStudio(browser, game, (tab) => measureRewind(tab, basename(game), 250));
    await measureThrottled(browser, games ? realGames : [DEMO_FIRMWARE]);
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true });
  }
}

function printTime(name: string, value: number, baseline: number, baselineName = "limit"): void {
  printFigure({ name, value, unit: "ms", baseline, baselineName, target: 1 });
}

function measurePageSize(path: string): void {
  execFileSync(process.execPath, [distPath("cli.js"), "build", "hello", "-o", path]);
  const sizes = { value: statSync(path).size, baseline: WASM4_EXPORT_BYTES };
  printFigure({ name: "built hello page", unit: "bytes", ...sizes, baselineName: "WASM-4's export", target: 1 });
}

/** From writing the file to the refresh that shows frame 250 of the new build. */
async function measureReload(tab: Page, source: string): Promise<void> {
  await playThrough(tab, playInput(250));
  const times: number[] = [];
  for (let edit = 0; edit < 9; edit++) {
    await tab.evaluate(
      "{ const old = studio.player.picture; void (window.reloaded = shown(({ picture }) => picture !== old)); }",
    );
    const savedAt = Date.now();
    appendFileSync(source, `console.log(${edit});\n`);
    times.push((await tab.evaluate<number>("reloaded")) - savedAt);
  }
  printTime("tilemap: save to picture at frame 250, median", median(times), 200);
}

/** From the key's event to the refresh that shows its effect: the demo firmware lights a lamp for each button. */
async function measureKeyPress(tab: Page): Promise<void> {
  await tab.evaluate(
    'addEventListener("keydown", (event) => (window.pressedAt = performance.timeOrigin + event.timeStamp))',
  );
  const times: number[] = [];
  for (let press = 0; press < FRAME_MS; press++) {
    await tab.evaluate("void (window.lit = shown(({ picture }) => picture.lights[0] > 0))");
    // Each press falls at another point in the frame.
    await sleep(press);
    await tab.keyboard.down("ArrowDown");
    times.push(await tab.evaluate("lit.then((at) => at - pressedAt)"));
    await tab.keyboard.up("ArrowDown");
    await tab.evaluate("shown(({ picture }) => picture.lights[0] === 0)");
  }
  const limit = [FRAME_MS + REFRESH_MS, "a frame and a refresh"] as const;
  printTime("key press to screen, median", median(times), ...limit);
  printTime(`key press to screen, worst of ${times.length}`, Math.max(...times), ...limit);
}

/** Goes backwards through ten minutes of play, starting with the worst case for a cart: the frame before the last. */
async function measureRewind(tab: Page, name: string, limitMs: number): Promise<void> {
  await playThrough(tab, playInput(100));
  const frameMs = await tab.evaluate<number>("studio.player.picture.timing.durationMs");
  await playThrough(tab, playInput(Math.round(TEN_MINUTES_MS / frameMs)));
  const frames = await tab.evaluate<number>("studio.frame");
  const time = (action: string): Promise<number> =>
    tab.evaluate(`{ const start = now(); ${action}.then(() => now() - start); }`);
  const [scrubs, seeks]: number[][] = [[], []];
  for (let frame = frames - 1; frame > 0; frame -= Math.ceil(frames / 13)) {
    scrubs.push(await time(`studio.scrub(${frame})`));
    seeks.push(await time(`studio.seek(${frame})`));
  }
  printTime(`${name}: a picture while scrubbing, worst`, Math.max(...scrubs), REFRESH_MS, "a refresh");
  printTime(`${name}: resuming in ${frames} frames, worst`, Math.max(...seeks), limitMs);
  if (await tab.evaluate('studio.player.bundle.kind !== "cart"')) return;
  // The ten minutes above went by at once, without the idle time in which a cart's spare machines follow.
  await sleep(IDLE_PER_REPLAY * Math.max(...seeks));
  const farFromSpares = Math.floor(frames * 0.75) - 1;
  printTime(`${name}: the same after idle time`, await time(`studio.seek(${farFromSpares})`), limitMs);
}
