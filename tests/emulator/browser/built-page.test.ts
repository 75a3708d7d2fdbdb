import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Frame, Page } from "playwright-core";
import sharp from "sharp";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  browserTest,
  buildPage,
  button,
  headlessFrame,
  LESS_COMPILING,
  newPage,
  openPage,
  readCanvas,
  until,
  useChromium,
} from "../../helpers/browser.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";
import { scratch } from "../../helpers/scratch.ts";
import { probe, probeCart } from "./probe.ts";

const PIXEL_RATIO = 1.375;
// The heap is small, so that a cart can exhaust it quickly.
useChromium([
  `--force-device-scale-factor=${PIXEL_RATIO}`,
  "--window-size=811,633",
  `${LESS_COMPILING} --max-old-space-size=128`,
]);
const probeUrl = await buildPage(probeCart);

/** Puts a meter between the player and the speakers. */
const METER = `
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (target) {
    window.meter = connect.call(this, new AnalyserNode(this.context));
    return connect.call(this, target);
  };
  window.isLoud = () => {
    const samples = new Float32Array(2048);
    window.meter?.getFloatTimeDomainData(samples);
    return samples.some((sample) => Math.abs(sample) > 0.01);
  };`;

const isLoud = (scope: Page | Frame) => () => scope.evaluate("isLoud()");
const buildCart = (source: string, name = "cart.ts") => buildPage(join(scratch({ [name]: source }), name));

test("the hello page is smaller than WASM-4's export", async () => {
  assert.ok(statSync(new URL(await buildPage("hello"))).size < 78_644);
});

test("build refuses to write anything but a page, and writes nothing for a cart that does not compile", async () => {
  const cwd = scratch({ "cart.ts": "export const loop = (;" });
  const overSource = await gbmeta(["build", "hello", "-o", "cart.ts"], { cwd });
  assert.is(overSource.status, 2);
  assert.match(overSource.stderr, "ends in .html");
  const broken = await gbmeta(["build", "cart.ts", "-o", "game.html"], { cwd });
  assert.is(broken.status, 2);
  assert.match(broken.stderr, "cart.ts:1:");
  assert.not(existsSync(join(cwd, "game.html")));
});

browserTest("a built page plays from file:// with sound, can be muted, and makes no request", async () => {
  const page = await newPage();
  const requests: string[] = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.addInitScript(METER);
  await page.goto(probeUrl);
  await probe(page).settle();
  await page.keyboard.press("KeyX");
  await until(isLoud(page), true);
  await button(page, "Mute").click();
  await until(isLoud(page), false);
  assert.equal(
    requests.filter((url) => !/^(blob|data):/.test(url)),
    [probeUrl],
  );
});

browserTest("a compiled game's page carries its card's files, but not the page that it replaces", async () => {
  const cwd = scratch({ "demo.bin": readFileSync("tests/firmware/demo.bin"), "COUNT.TXT": "041" });
  const path = join(cwd, "game.html");
  const build = () => gbmeta(["build", ".", "-o", path], { cwd }).then(() => readFileSync(path));
  assert.ok((await build()).equals(await build()), "the second page differs from the first");
  const page = await openPage(pathToFileURL(path).href);
  const frame = () => page.evaluate<number>('document.querySelector("gbmeta-player-view")?.model.picture?.frame');
  await until(async () => (await readCanvas(page)).some(Boolean), true);
  await button(page, "Pause").click();
  await until(async () => String(await readCanvas(page)) === String(await headlessFrame(cwd, await frame())), true);
});

browserTest("a page puts a compiled game's files in the folder that build was given", async () => {
  const cwd = scratch({ "demo.bin": readFileSync("tests/firmware/demo.bin"), "COUNT.TXT": "041" });
  const page = await openPage(await buildPage(cwd, "--folder", "ASIDE", "--usb", "out"));
  const frame = () => page.evaluate<number>('document.querySelector("gbmeta-player-view")?.model.picture?.frame');
  await until(async () => (await frame()) > 5, true);
  await button(page, "Pause").click();
  const expected = async (options = {}) => String(await headlessFrame(cwd, await frame(), "", options));
  await until(async () => String(await readCanvas(page)) === (await expected({ folder: "ASIDE", usb: "out" })), true);
  assert.ok(String(await readCanvas(page)) !== (await expected()), "the folder makes no difference to this game");
});

browserTest("a page shows the pictures inside a compiled game's long frame", async () => {
  const page = await openPage(await buildPage("tests/firmware/dice.bin"));
  await until(() => page.evaluate('document.querySelector("gbmeta-player-view")?.model.picture?.frame > 2'), true);
  await page.keyboard.down("ArrowDown");
  const colorsByFrame = new Map<number, Set<number>>();
  await until(async () => {
    const frame = await page.evaluate<number>('document.querySelector("gbmeta-player-view").model.picture.frame');
    const colors = (colorsByFrame.get(frame) ?? new Set()).add((await readCanvas(page, 17))[16]);
    colorsByFrame.set(frame, colors);
    return colors.size > 3;
  }, true);
});

browserTest("a key tapped while the game is still loading counts, and with no audio the game still runs", async () => {
  const page = await newPage();
  await page.addInitScript(`
    delete window.AudioContext;
    addEventListener("DOMContentLoaded", () => {
      for (const type of ["keydown", "keyup"])
        document.body.dispatchEvent(new KeyboardEvent(type, { code: "KeyX", bubbles: true }));
    });`);
  await page.goto(probeUrl);
  await probe(page).hasSaved(1);
  await probe(page).holds("");
});

browserTest("the player fills the screen on request, and a hidden tab's game waits with its keys let go", async () => {
  const page = await openPage(probeUrl);
  const game = probe(page);
  for (const expected of ["gbmeta-player-view", undefined]) {
    await button(page, "Full screen").click();
    await until(() => page.evaluate("document.fullscreenElement?.localName"), expected);
  }
  await page.keyboard.down("ArrowLeft");
  await game.holds("left");
  // Playwright keeps every tab visible. The ping's answer comes after any frame that was under way.
  const setHidden = (hidden: boolean) =>
    page.evaluate(`
      Object.defineProperty(document, "hidden", { value: ${hidden}, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      document.querySelector("gbmeta-player-view").model.thread.call("ping")`);
  await setHidden(true);
  const waiting = await readCanvas(page, 1);
  await page.waitForTimeout(200);
  assert.equal(await readCanvas(page, 1), waiting);
  await setHidden(false);
  assert.is((await game.settle()).held, "");
});

browserTest("it plays by touch in a small sandboxed frame, and says that it cannot store saves there", async () => {
  const folder = scratch({
    "game.html": readFileSync(new URL(probeUrl)),
    "host.html": '<iframe src="game.html" sandbox="allow-scripts" width="200" height="150"></iframe>',
  });
  const page = await newPage({ hasTouch: true });
  const logged: string[] = [];
  page.on("console", (message) => message.type() === "error" && logged.push(message.text()));
  await page.addInitScript(METER);
  await page.goto(pathToFileURL(join(folder, "host.html")).href);
  const [frame] = page.mainFrame().childFrames();
  await probe(frame).settle();
  await button(frame, "a button").tap();
  await probe(frame).hasSaved(1);
  await until(isLoud(frame), true);
  await frame.getByText("storage is forbidden on this page").waitFor();
  assert.equal(logged, []);
});

browserTest("pixels are crisp and all of one size at a fractional pixel ratio", async () => {
  const stripes = `import { ColorMode } from "gbmeta";
    export const setup = (gb) => gb.display.init(0, 0, ColorMode.rgb565);
    export function loop(gb) {
      gb.tft.setAddrWindow(0, 0, 159, 127);
      for (let i = 0; i < 160 * 128; i++) gb.tft.pushColor(i % 2 ? 0x001f : 0xf800);
    }`;
  // With no viewport of its own, the page has the browser's real ratio rather than an emulated one.
  const page = await openPage(await buildCart(stripes), { viewport: null });
  await until(() => readCanvas(page, 2), [0xf800, 0x001f]);
  assert.is(await page.evaluate("devicePixelRatio"), PIXEL_RATIO);
  const { data, info } = await sharp(await page.screenshot())
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const start = (info.height >> 1) * info.width * 3;
  const row = Array.from({ length: info.width }, (_, x) => data.readUIntBE(start + x * 3, 3));
  const screen = row.slice(row.indexOf(0xff0000), row.lastIndexOf(0x0000ff) + 1);
  const scale = screen.indexOf(0x0000ff);
  assert.ok(scale > 1);
  assertSamePixels(
    screen,
    Array.from({ length: 160 * scale }, (_, x) => (Math.floor(x / scale) % 2 ? 0x0000ff : 0xff0000)),
    screen.length,
  );
});

browserTest("a page plays under any character set, and says so if it is cut short", async () => {
  const body = readFileSync(new URL(await buildCart(readFileSync(probeCart, "utf8"), "début.ts")));
  const page = await newPage();
  await page.route("http://localhost/*", (route) => {
    const share = Number(route.request().url().split("/").pop());
    return route.fulfill({ contentType: "text/html; charset=iso-8859-1", body: body.subarray(0, body.length * share) });
  });
  await page.goto("http://localhost/1");
  await probe(page).settle();
  assert.is(await page.title(), "début");
  for (const share of [0.04, 0.5, 0.999]) {
    await page.goto(`http://localhost/${share}`);
    await page.getByRole("alert").getByText("cut short").waitFor();
  }
});

browserTest("a name and an error that are HTML stay text", async () => {
  const name = "<img src=x onerror=alert(1)>&amp;";
  const message = "</script><b>bold</b><!--";
  const page = await openPage(
    await buildCart(`export function loop() { throw new Error("${message}"); }`, `${name}.ts`),
  );
  assert.is(
    await page.getByRole("alert").locator("pre").textContent(),
    `${name} crashed in frame 1: Error: ${message}`,
  );
  assert.is(await page.title(), name);
  assert.is(await page.locator("img, b").count(), 0);
});

browserTest("a cart that exhausts its memory is reported, and the page lives on", async () => {
  const page = await newPage();
  // Playwright gives up a page when any frame's process ends, so this one is watched through the bare protocol.
  const protocol = await page.context().newCDPSession(page);
  const url = await buildCart(
    "const kept = []; export function loop(gb) { while (gb.frameCount > 2) kept.push(Array(1e5).fill(0.5)); }",
  );
  await protocol.send("Page.navigate", { url });
  const expression =
    'document.querySelector("gbmeta-player-view")?.shadowRoot.querySelector("[role=alert]")?.textContent';
  const alert = async () => String((await protocol.send("Runtime.evaluate", { expression })).result.value);
  await until(async () => /in frame 3, or ran out of memory/.test(await alert()), true);
});

test.run();
