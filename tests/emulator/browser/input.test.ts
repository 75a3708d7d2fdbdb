import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { browserTest, buildPage, button, openPage, openSite, until, useChromium } from "../../helpers/browser.ts";
import { probe, probeCart } from "./probe.ts";

useChromium();
const url = await buildPage(probeCart);

async function openProbe(options?: Parameters<typeof openPage>[1]) {
  const page = await openPage(url, options);
  const game = probe(page);
  await game.settle();
  return { page, game };
}

async function centreOf(page: Page, name: string) {
  const { x, y, width, height } = await button(page, `${name} button`).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

function plugIn(
  page: Page,
  ...pads: ({ mapping: string; pressed?: number[]; axes?: number[]; count?: number } | null)[]
) {
  const states = pads.map((pad, index) => {
    const buttons = Array.from({ length: pad?.count ?? 17 }, (_, number) => ({
      pressed: !!pad?.pressed?.includes(number),
    }));
    return pad && { id: "pad", index, mapping: pad.mapping, buttons, axes: pad.axes ?? [] };
  });
  return page.evaluate(`navigator.getGamepads = () => ${JSON.stringify(states)}, null`);
}

browserTest("keys go by their place, whatever the layout prints on them", async () => {
  const { page, game } = await openProbe();
  await page.dispatchEvent("body", "keydown", { code: "KeyW", key: "z" });
  await game.holds("up");
  await page.dispatchEvent("body", "keyup", { code: "KeyW", key: "Z" });
  await game.holds("");
});

browserTest("a tap shorter than a frame counts, and so does a second one", async () => {
  const { page, game } = await openProbe();
  await page.evaluate(() => {
    for (const type of ["keydown", "keyup", "keydown", "keyup"])
      document.body.dispatchEvent(new KeyboardEvent(type, { code: "KeyK", bubbles: true }));
  });
  await until(async () => (await game.settle()).presses, 2);
  await game.holds("");
});

browserTest("keys are released when the window loses the focus, or Command hides their release", async () => {
  const { page, game } = await openProbe();
  await page.keyboard.down("ArrowLeft");
  await game.holds("left");
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await game.holds("");
  await page.keyboard.down("ArrowUp");
  await game.holds("up");
  await page.keyboard.press("Meta");
  await game.holds("");
});

browserTest("text fields, buttons and the browser's shortcuts keep their keys", async () => {
  const { page, game } = await openProbe();
  const leftAlone = await page.evaluate(() =>
    [{ ctrlKey: true }, { metaKey: true }, { altKey: true }].map((modifier) =>
      document.body.dispatchEvent(
        new KeyboardEvent("keydown", { code: "KeyS", bubbles: true, cancelable: true, ...modifier }),
      ),
    ),
  );
  assert.equal(leftAlone, [true, true, true]);
  await page.evaluate(() => document.body.append(document.createElement("input")));
  await page.locator("body > input").pressSequentially("was jk");
  assert.is(await page.locator("body > input").inputValue(), "was jk");
  await button(page, "Mute").press("Enter");
  assert.is(await button(page, "Mute").getAttribute("aria-pressed"), "true");
  assert.is((await game.settle()).presses, 0);
  // A click with the mouse hands the keys back to the game.
  await button(page, "Mute").click();
  await page.keyboard.down("Enter");
  await game.holds("menu");
});

browserTest("keyboard, mouse and pad do not cancel each other", async () => {
  const { page, game } = await openProbe();
  const { x, y } = await centreOf(page, "right");
  await page.keyboard.down("KeyD");
  await page.keyboard.down("ArrowRight");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await plugIn(page, { mapping: "standard", pressed: [15, 1] });
  await game.holds("right+b");
  for (const release of [() => page.keyboard.up("KeyD"), () => plugIn(page), () => page.mouse.up()]) await release();
  await game.holds("right");
  assert.is((await game.settle()).presses, 2);
  await page.keyboard.up("ArrowRight");
  await game.holds("");
});

browserTest("any gamepad layout is safe", async () => {
  const { page, game } = await openProbe();
  await plugIn(page, null, { mapping: "", count: 0 }, { mapping: "", count: 40, pressed: [12, 39], axes: [-1, 1, 1] });
  assert.is((await game.settle()).presses, 0);
  await plugIn(page, { mapping: "", axes: [0.1, 0] });
  await game.settle();
  await plugIn(page, { mapping: "", axes: [-1, 0.9], pressed: [9] });
  await game.holds("down+left+menu");
  await page.evaluate('navigator.getGamepads = () => { throw new DOMException("", "SecurityError"); }, null');
  await game.holds("");
});

browserTest("a finger slides across the D-pad while another holds a button", async () => {
  const { page, game } = await openProbe({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });
  const screen = await page.context().newCDPSession(page);
  const [left, up, right, b] = await Promise.all(["left", "up", "right", "b"].map((name) => centreOf(page, name)));
  const touch = (type, ...points) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
  await touch("touchStart", left, b);
  await game.holds("left+b");
  await touch("touchMove", { x: right.x, y: up.y }, b);
  await game.holds("right+up+b");
  await touch("touchMove", right, b);
  await game.holds("right+b");
  await touch("touchCancel");
  await game.holds("");
});

browserTest("a key can be given to another button, and stays there after a reload", async () => {
  const { page, game } = await openProbe();
  await button(page, "Controls").click();
  await button(page, "Add a key for Home").click();
  await page.keyboard.press("KeyW");
  await button(page, "Remove W from Home").waitFor();
  await page.reload();
  await game.settle();
  await page.keyboard.down("KeyW");
  await game.holds("home");
});

browserTest("a dialog holds the game, and waiting for a key outlasts a click and ends with Escape", async () => {
  const { page, game } = await openProbe();
  await button(page, "Controls").click();
  // The ping's answer comes after any frame that was under way.
  const frame = () =>
    page.evaluate(`(async ({ model }) => (await model.thread.call("ping"), model.picture.frame))(
    document.querySelector("gbmeta-player-view"))`);
  const heldAt = await frame();
  await button(page, "Add a key for Home").click();
  await page.getByRole("heading", { name: "Controls" }).click();
  await page.keyboard.press("KeyQ");
  await button(page, "Remove Q from Home").waitFor();
  await button(page, "Add a key for Menu").click();
  await page.keyboard.press("Escape");
  await page.getByText("Press a key").waitFor({ state: "hidden" });
  assert.ok(await page.getByRole("dialog").isVisible());
  assert.is(await frame(), heldAt);
  await page.keyboard.press("Escape");
  await game.settle();
});

browserTest("controls that are changed in two tabs are both kept", async () => {
  const { page } = await openProbe();
  const other = await page.context().newPage();
  await other.goto(url);
  for (const tab of [page, other]) await button(tab, "Controls").click();
  await button(page, "Add a key for Home").click();
  await page.keyboard.press("KeyQ");
  await button(other, "Remove Q from Home").waitFor();
  await button(other, "Add a key for Menu").click();
  await other.keyboard.press("KeyE");
  for (const name of ["Remove Q from Home", "Remove E from Menu"]) await button(page, name).waitFor();
});

browserTest("two players on a page stay apart, and leave the rest of the page its keys", async () => {
  const player = '<gbmeta-player src="game.html" style="width: 400px"></gbmeta-player>';
  const page = await openSite(`<script type="module" src="player.js"></script>${player}${player}`, {
    "game.html": readFileSync(new URL(url)),
  });
  const players = [0, 1].map((index) => page.locator("gbmeta-player").nth(index));
  const [first, second] = players.map(probe);
  await Promise.all([first.settle(), second.settle()]);
  await page.keyboard.press("ArrowDown");
  await players[0].locator("canvas").click();
  await page.keyboard.down("ArrowUp");
  await plugIn(page, { mapping: "standard", pressed: [1] });
  await first.holds("up+b");
  assert.is((await second.settle()).presses, 0);
  await players[1].locator("canvas").click();
  await Promise.all([first.holds(""), second.holds("b")]);
  assert.is((await first.settle()).presses, 2);
});

test.run();
