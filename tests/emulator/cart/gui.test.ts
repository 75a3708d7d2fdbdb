import { test } from "uvu";
import * as assert from "uvu/assert";
import { Button, Color, ColorMode, type Gamebuino } from "../../../emulator/cart/index.ts";
import { startCart } from "../../helpers/carts.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";

const [DARK_BLUE, BROWN, DARK_GRAY] = [0x0210, 0xcc68, 0x5268];
const MODES = {
  "the 80x64 display": [80, 64, ColorMode.rgb565],
  "the 16-colour display": [160, 128, ColorMode.index],
  "gb.tft": [0, 0, ColorMode.rgb565],
} as const;

/** A cart that fills the screen, and calls `open` in its first frame. */
function play(open: (gb: Gamebuino) => unknown, mode: readonly number[] = MODES["the 80x64 display"], held = 0) {
  const seen = { loops: 0, warnings: [] as string[] };
  const machine = startCart(
    {
      setup: (gb) => gb.display.init(...mode),
      loop(gb) {
        (mode[0] ? gb.display : gb.tft).fill(Color.darkblue);
        if (++seen.loops === 1) open(gb);
      },
    },
    { onWarning: (text) => seen.warnings.push(text) },
  );
  machine.step(held);
  const tap = (buttons: string) => {
    for (const name of buttons.split(" ")) for (const mask of [1 << Button[name], 0]) machine.step(mask);
  };
  return { machine, seen, tap };
}

const ITEMS = ["zero", "one", "two"];

for (const [buttons, expected] of [
  ["a", 0],
  ["down down a", 2],
  ["up a", 2],
  ["down down down b a", 0],
] as const) {
  test(`"${buttons}" chooses item ${expected} of a menu`, () => {
    const answers: number[] = [];
    play((gb) => gb.gui.menu("Pick", ITEMS, (index) => answers.push(index))).tap(buttons);
    assert.equal(answers, [expected]);
  });
}

test("a menu runs in place of loop, and ignores the release of the A that opened it", () => {
  const { machine, seen, tap } = play((gb) => gb.gui.menu("Pick", ITEMS, () => {}), undefined, 1 << Button.a);
  machine.step(0);
  tap("down a");
  assert.is(seen.loops, 1);
  machine.step(0);
  assert.is(seen.loops, 2);
});

const TO_OK = "down down right";
for (const [what, buttons, expected] of [
  ["offers its text", `${TO_OK} a`, "anon"],
  ["types, and changes page with MENU", `a left menu a ${TO_OK} a`, "jH"],
  ["erases with B and with its key", "a a a b up up left left left left left left left a up a", "j"],
  ["stops at its length", `a a a a ${TO_OK} a`, "jjj"],
  ["gives no text once all is erased", `a b ${TO_OK} a`, ""],
] as const) {
  test(`the keyboard ${what}`, () => {
    const answers: string[] = [];
    play((gb) => gb.gui.keyboard("Name", "anon", 3, (text) => answers.push(text))).tap(buttons);
    assert.equal(answers, [expected]);
  });
}

test("dialogs that are opened together show in turn, and an error in a callback names its frame", () => {
  const answers: number[] = [];
  const { tap } = play(({ gui }) => {
    gui.menu("First", ITEMS, (index) => answers.push(index));
    gui.menu("Second", ITEMS, () => gui.menu("No callback", ITEMS, undefined));
  });
  tap("down a");
  assert.equal(answers, [1]);
  assert.throws(() => tap("a"), /in frame 7: .*give menu or keyboard a callback/);
});

test("a menu looks the same in every display mode, whatever the cart's palette and font size", () => {
  const screens = Object.values(MODES).map((mode) => {
    const { machine, seen, tap } = play((gb) => {
      gb.gui.menu("Pick", ITEMS, () => {});
      gb.display.setPalette(Array(16).fill(mode[0]));
      gb.display.setFontSize(mode[0] / 40);
    }, mode);
    tap("down down");
    assert.equal(seen.warnings, []);
    return machine.readScreen();
  });
  // The title bar, and the cursor around the third row.
  assert.equal([screens[0][0], screens[0][2 * 25 * 160]], [DARK_GRAY, BROWN]);
  for (const screen of screens) assertSamePixels(screen, screens[0]);
});

test("a dialog leaves the display's picture, colour and cursor as they were", () => {
  let after: unknown[];
  play(({ gui, display }) => {
    display.setCursor(5, 6);
    display.setColor(Color.brown);
    gui.popup("Hi", 9);
    gui.menu("Pick", ITEMS, () => {
      display.drawPixel(0, 0);
      after = [display.getPixel(0, 0), display.getPixel(9, 9), display.getCursorX(), display.getCursorY()];
    });
  }).tap("a");
  assert.equal(after, [BROWN, DARK_BLUE, 5, 6]);
});

for (const [name, mode] of Object.entries(MODES)) {
  test(`a popup on ${name} slides in for 8 frames, stays, and slides out`, () => {
    const { machine, seen } = play((gb) => gb.gui.popup("Hi", 2), mode);
    const heights = Array.from({ length: 19 }, () => {
      const edge = machine.readScreen().indexOf(BROWN);
      machine.step(0);
      return edge < 0 ? 0 : (128 - edge / 160) / 2;
    });
    assert.equal(heights, [0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
    assert.equal(seen.warnings, []);
  });
}

test.run();
