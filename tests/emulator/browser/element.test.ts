import { readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { browserTest, openSite, readCanvas, until, useChromium } from "../../helpers/browser.ts";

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

test.run();
