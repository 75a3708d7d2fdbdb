import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import type { Browser, BrowserContextOptions, Frame, Locator, Page } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { distPath } from "../../emulator/node/installation/package-paths.ts";
import { parseInputScript } from "../../emulator/playback/input-script.ts";
import { LIGHT_CHROMIUM_PATH, launchChromium } from "../../scripts/chromium.ts";
import { openPath } from "./carts.ts";
import { gbmeta } from "./cli.ts";
import { testWith } from "./programs.ts";
import { scratch } from "./scratch.ts";

/** Only a test that has failed waits this long. Set it lower while working on one. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
const MAX_PAUSE_MS = 200;

export const browserTest = LIGHT_CHROMIUM_PATH ? test : testWith("chromium");

/** As a desktop browser has by default, and the headless shell has not. */
const OWN_PROCESS_FOR_CARTS = ["--site-per-process", "--enable-features=IsolateSandboxedIframes"];
/** These games end before the last tier of compiling has paid for itself. The tests of the three engines keep it. */
export const LESS_COMPILING = "--js-flags=--no-turbofan";

let browser: Promise<Browser> | undefined;
const pageErrors: Error[] = [];

/** Closes each test's tabs, fails it on any uncaught error in them, and closes Chromium at the end. */
export function useChromium(args: string[] = []) {
  test.before(() => {
    const all = [...OWN_PROCESS_FOR_CARTS, LESS_COMPILING, ...args];
    if (LIGHT_CHROMIUM_PATH) browser = launchChromium({ executablePath: LIGHT_CHROMIUM_PATH, args: all });
  });
  test.after.each(async () => {
    await Promise.all((await browser)?.contexts().map((context) => context.close()) ?? []);
    assert.equal(pageErrors.splice(0).map(String), []);
  });
  test.after(async () => (await browser)?.close());
}

/** A tab in a fresh profile. */
export async function newPage(options: BrowserContextOptions = {}) {
  const context = await (await browser).newContext({ viewport: { width: 1000, height: 700 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (error) => pageErrors.push(error.error()));
  return context.newPage();
}

export async function openPage(url: string, options?: BrowserContextOptions) {
  const page = await newPage(options);
  await page.goto(url);
  return page;
}

/** Opens a page on a site that holds player.js and these files. Its requests are answered here, with no server. */
export async function openSite(html: string, files: Record<string, string | Uint8Array>) {
  const page = await newPage();
  const site = { ...files, "index.html": html, "player.js": readFileSync(distPath("browser/player.js")) };
  await page.route("http://localhost/*", (route) => {
    const name = decodeURIComponent(new URL(route.request().url()).pathname.slice(1));
    const contentType = { ".html": "text/html; charset=utf-8", ".js": "text/javascript" }[extname(name)];
    return route.fulfill(name in site ? { contentType, body: Buffer.from(site[name]) } : { status: 404 });
  });
  await page.goto("http://localhost/index.html");
  return page;
}

/** Runs `gbmeta build`, and returns the page's file:// address. */
export async function buildPage(game: string, ...options: string[]) {
  const path = join(scratch(), "game.html");
  const { status, stderr } = await gbmeta(["build", game, "-o", path, ...options]);
  assert.is(status, 0, stderr);
  return pathToFileURL(path).href;
}

type Scope = Page | Frame | Locator;

export const button = (scope: Scope, name: string) => scope.getByRole("button", { name }).first();

/** The console's screen, or its first `count` pixels, as RGB565. */
export async function readCanvas(scope: Scope, count = 160 * 128) {
  const text = await scope.locator("gbmeta-console canvas").evaluate((canvas: HTMLCanvasElement, count) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, 160, 128);
    const color = Array.from(
      { length: count },
      (_, i) => ((data[i * 4] >> 3) << 11) | ((data[i * 4 + 1] >> 2) << 5) | (data[i * 4 + 2] >> 3),
    );
    return color.join();
  }, count);
  return text.split(",").map(Number);
}

/** Waits until `read` gives `expected`. */
export async function until<Value>(read: () => Promise<Value>, expected: Value) {
  const deadline = Date.now() + PATIENCE_MS;
  let actual = await read();
  // Each look takes time from what it waits for, so they come less and less often.
  for (let pauseMs = 10; JSON.stringify(actual) !== JSON.stringify(expected) && Date.now() < deadline; pauseMs *= 1.5) {
    await new Promise((resolve) => setTimeout(resolve, Math.min(pauseMs, MAX_PAUSE_MS)));
    actual = await read();
  }
  assert.equal(actual, expected);
}

/** Does something that starts a download, and returns the file. */
export async function downloadOf(page: Page, act: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  const bytes = new Uint8Array(readFileSync(await download.path()));
  return { name: download.suggestedFilename(), bytes, unzip: () => unzipSync(bytes) };
}

export async function chooseFile(page: Page, opener: string, files: Parameters<Page["setInputFiles"]>[1]) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, opener).click()]);
  await chooser.setFiles(files);
}

/** Drops a file or a folder from the disk near the page's corner. */
export async function dropFile(page: Page, path: string) {
  const protocol = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await protocol.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
  }
}

/** What Node shows after these frames. */
export async function headlessFrame(game: string, frames: number, input = "", options = {}) {
  const machine = (await openPath(game)).start(options);
  const script = parseInputScript(input);
  while (machine.frame < frames) machine.step(script.buttonsAt(machine.frame + 1));
  return machine.readScreen();
}
