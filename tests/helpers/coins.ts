import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";

/** The changes that a test of Coins should notice, or outlive. */
export type Change = "silent" | "slow" | "splash";

/** The game of tests/firmware/coins.cpp, as a cart. */
export function coinsCart(change?: Change) {
  return `import { Button, Color } from "gbmeta";
export enum Mode { SPLASH, TITLE, PLAYING, WON, GAME_OVER }
export const { TITLE, PLAYING, WON } = Mode;
export let mode = ${change === "splash" ? "Mode.SPLASH" : "Mode.TITLE"};
export const hero = { x: 0, y: 100, lives: 1 };
export let score = 0;
export let best = 0;
let timer = 0;
let turns = 0;
export function setup(gb) { best = gb.save.get(0); }
function play(gb) {
  if (gb.buttons.repeat(Button.right, 0)) hero.x += ${change === "slow" ? 1 : 2};
  if (score === 0 && hero.x >= 60) {
    score = 10;
    console.log("coin");
    ${change === "silent" ? "" : "gb.sound.tone(500, 200); gb.save.set(0, (best = score));"}
  }
  if (hero.x >= 120) mode = Mode.WON;
  else if (++timer === 80) [mode, hero.lives] = [Mode.GAME_OVER, 0];
}
export function loop(gb) {
  if (++turns > 20 && mode === Mode.SPLASH) mode = Mode.TITLE;
  if (mode === Mode.PLAYING) play(gb);
  else if (mode === Mode.TITLE && gb.buttons.pressed(Button.a)) mode = Mode.PLAYING;
  gb.display.clear([Color.white, Color.darkblue, Color.lightblue, Color.green, Color.red][mode]);
  if (mode === Mode.SPLASH) return;
  gb.display.setColor(Color.orange);
  gb.display.fillRect(0, 0, mode === Mode.TITLE ? best : score, 4);
  gb.display.setColor(Color.black);
  if (mode !== Mode.TITLE) gb.display.fillRect(hero.x / 2, hero.y / 2, 4, 4);
}`;
}

export function coinsElfPath(change?: Change) {
  return join(PACKAGE_ROOT, `tests/firmware/coins${change ? `-${change}` : ""}.elf`);
}

/** Both kinds of Coins: the file that a scenario names, and its contents. */
export const COINS = [
  { kind: "a cart", file: "cart.ts", build: coinsCart },
  { kind: "a compiled game", file: "coins.elf", build: (change?: Change) => readFileSync(coinsElfPath(change)) },
];
