import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { distPath } from "../../../emulator/node/installation/package-paths.ts";
import {
  browserTest,
  buildPage,
  button,
  newPage,
  openSite,
  readCanvas,
  until,
  useChromium,
} from "../../helpers/browser.ts";
import { scratch } from "../../helpers/scratch.ts";

useChromium();
const demo = readFileSync("tests/firmware/demo.bin");
const YELLOW = 0xf720;
/** Within the demo firmware's square, where it starts. */
const SQUARE = 60 * 160 + 80;

const SCRIPT = '<script type="module" src="player.js"></script>';

browserTest(
  "the element plays firmware under a policy that forbids generated code, and glows with its lights",
  async () => {
    const policy = `<meta http-equiv="content-security-policy" content="default-src 'self'; worker-src blob:">`;
    const page = await openSite(`${policy}${SCRIPT}<gbmeta-player src="my%20game.zip" autofocus></gbmeta-player>`, {
      "my game.zip": zipSync({ "demo/demo.bin": demo }),
    });
    await until(async () => (await readCanvas(page))[SQUARE], YELLOW);
    await page.keyboard.down("ArrowDown");
    const lights = () =>
      page.locator(".lights.right i").evaluateAll((all) => all.map((light) => getComputedStyle(light).color));
    // (255, 128, 0), with 45 parts in 255 of white.
    await until(lights, ["rgb(255, 150, 45)", ...Array(3).fill("rgba(0, 0, 0, 0)")]);
  },
);

browserTest("it says why a source is no game, takes another, and ends its game when it leaves the page", async () => {
  const page = await openSite(`${SCRIPT}<gbmeta-player paused></gbmeta-player>`, {
    "demo.bin": demo,
    "cart.ts": "export function loop() {}",
    "other.html": "<p>Hello",
    "empty.bin": "",
  });
  const load = (src: string) =>
    page.evaluate<string>(`new Promise((resolve) => {
      Object.assign(document.querySelector("gbmeta-player"), {
        onload: ({ target }) => resolve("loaded at frame " + target.frame),
        onerror: ({ message }) => resolve(message),
        src: "${src}",
      });
    })`);
  assert.match(await load("gone.bin"), "Cannot fetch gone.bin: the server answered 404");
  assert.match(await load("cart.ts"), "Run gbmeta build");
  assert.match(await load("other.html"), "a web page with no game in it");
  assert.match(await load("empty.bin"), "empty.bin");
  assert.is(await load("demo.bin"), "loaded at frame 0");
  await page.evaluate('document.querySelector("gbmeta-player").paused = false');
  await until(async () => (await readCanvas(page))[SQUARE], YELLOW);
  await until(async () => page.workers().length, 1);
  await page.evaluate('document.querySelector("gbmeta-player").remove()');
  await until(async () => page.workers().length, 0);
});

const held = (page: Page) => () => page.locator("gbmeta-console [data-down]").allTextContents();

async function hearsB(page: Page) {
  await page.keyboard.down("KeyZ");
  await until(held(page), ["B"]);
  await page.keyboard.up("KeyZ");
}

browserTest("in the page's dialog it gets the focus and the keys, and leaves a field there its own", async () => {
  const page = await openSite(`${SCRIPT}<dialog><gbmeta-player src="demo.bin"></gbmeta-player><input></dialog>`, {
    "demo.bin": demo,
  });
  await page.evaluate('document.querySelector("dialog").showModal()');
  await hearsB(page);
  await page.evaluate('document.querySelector("gbmeta-player").autofocus = true');
  await page.locator("dialog > input").pressSequentially("zx");
  assert.is(await page.locator("dialog > input").inputValue(), "zx");
});

browserTest("focus works at once, autofocus works late, and paused follows the game", async () => {
  const page = await openSite(SCRIPT, { "demo.bin": demo });
  await page.evaluate(`
    window.player = Object.assign(document.createElement("gbmeta-player"), { src: "demo.bin", paused: true });
    document.body.append(player);
    player.focus()`);
  await hearsB(page);
  await page.evaluate("player.blur()");
  await page.keyboard.down("KeyX");
  assert.equal(await held(page)(), []);
  await page.keyboard.up("KeyX");
  await page.evaluate('player.setAttribute("autofocus", "")');
  await hearsB(page);

  const paused = () => page.evaluate('[player.paused, player.hasAttribute("paused")]');
  assert.equal(await paused(), [true, true]);
  await button(page, "Play").click();
  assert.equal(await paused(), [false, false]);
  await page.evaluate('player.setAttribute("paused", "")');
  assert.equal(await paused(), [true, true]);
});

browserTest("dismissing a notice leaves the player its keys", async () => {
  const page = await openSite(`${SCRIPT}<gbmeta-player src="demo.bin"></gbmeta-player>`, { "demo.bin": demo });
  await until(async () => (await readCanvas(page))[SQUARE], YELLOW);
  await page.evaluate('document.querySelector("gbmeta-player").model.tell("Hello")');
  await button(page, "Dismiss").click();
  await hearsB(page);
});

/** Opens an element whose `src` gets these answers in turn, and then the last again. Its events go to `events`. */
async function openServed(src: string, ...answers: ((response: ServerResponse) => void)[]) {
  const server = createServer(({ url }, response) => {
    const record = 'events.push(event.type + " " + (event.message ?? this.frame > 0))';
    const html = `<script>events = []</script>${SCRIPT}<gbmeta-player src="${src}" onload='${record}' onerror='${record}'>`;
    if (url === "/") response.setHeader("content-type", "text/html").end(html);
    else if (url === "/player.js") response.setHeader("content-type", "text/javascript").end(playerScript);
    else if (url === "/favicon.ico") response.end();
    else (answers.length > 1 ? answers.shift() : answers[0])(response);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const page = await newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  return { page, events: () => page.evaluate<string[]>("events") };
}

const playerScript = readFileSync(distPath("browser/player.js"));
const whole = (response: ServerResponse) => response.end(demo);
const half = (response: ServerResponse, then?: () => void) =>
  response.writeHead(200, { "content-length": demo.length }).write(demo.subarray(0, demo.length / 2), then);
const cutShort = (response: ServerResponse) => half(response, () => response.socket.end());

browserTest(
  "it tries again after a 503, takes a name with a %, and shows how far a slow download has come",
  async () => {
    let slow: ServerResponse;
    const { page, events } = await openServed(
      "100%.bin",
      (response) => response.writeHead(503).end(),
      (response) => {
        slow = response;
        half(response);
      },
    );
    await page.getByText("Loading 100%.bin").waitFor();
    await until(() => page.locator("progress").getAttribute("value"), "0.5");
    slow.end(demo.subarray(demo.length / 2));
    await until(events, ["load true"]);
  },
);

browserTest("a download that keeps being cut short is called that, and the user can try again", async () => {
  const { page, events } = await openServed("demo.bin", cutShort, cutShort, cutShort, whole);
  const error = "error Cannot fetch demo.bin: the download was cut short.";
  await until(events, [error]);
  await button(page, "Try again").click();
  await until(events, [error, "load true"]);
});

browserTest("a game that crashes in its first frame sends error, and no load", async () => {
  const built = await buildPage(join(scratch({ "early.ts": 'export function loop() { throw "oops"; }' }), "early.ts"));
  const { events } = await openServed("early.html", (response) => response.end(readFileSync(new URL(built))));
  await until(events, ["error early crashed in frame 1: oops"]);
});

test.run();
