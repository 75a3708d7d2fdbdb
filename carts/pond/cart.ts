// Catch fireflies to keep the night away. Left and right move the frog, and A jumps.
import { Button, ColorMode, constrain, type Gamebuino } from "gbmeta";
import firefly from "./firefly.aseprite" with { palette: "./dusk.gpl" };
import frog from "./frog.aseprite" with { palette: "./dusk.gpl" };
import { MOON, NIGHT, palette, relight } from "./light.ts";
import pond from "./pond.png" with { palette: "./dusk.gpl" };
import reed from "./reed.bdf";

const [WIDTH, HEIGHT] = [80, 64];
const SITTING_Y = 47;
const JUMP_SPEED = 4.2;
const GRAVITY = 0.28;
/** How dark it is when the game ends, of 255. */
const NIGHTFALL = 225;

const hero = { x: 34, y: SITTING_Y, speed: 0, action: "sit", sinceMs: 0 };
const flies = [12, 40, 66].map((home, place) => ({ home, phase: place * 2, x: 0, y: 0 }));
let caught = 0;
let darkness = 0;
let flash = 0;

export function setup(gb: Gamebuino): void {
  gb.display.init(WIDTH, HEIGHT, ColorMode.index);
  gb.display.setPalette(palette);
  gb.display.setFont(reed);
}

export function loop(gb: Gamebuino): void {
  if (darkness < NIGHTFALL) darkness += 0.5;
  else if (gb.buttons.pressed(Button.a)) caught = darkness = 0;
  flash = Math.max(flash - 24, 0);
  moveFrog(gb);
  moveFlies(gb);
  relight(Math.floor(darkness), flash, gb.millis());
  draw(gb);
}

function moveFrog(gb: Gamebuino): void {
  const held = (button: Button): number => (gb.buttons.repeat(button, 0) ? 1 : 0);
  const begin = (action: string, speed: number): void => {
    Object.assign(hero, { action, speed, y: SITTING_Y, sinceMs: gb.millis() });
  };
  hero.x = constrain(hero.x + held(Button.right) - held(Button.left), 0, WIDTH - frog.width);
  if (hero.action === "jump") {
    hero.y -= hero.speed;
    hero.speed -= GRAVITY;
    if (hero.y >= SITTING_Y) begin("sit", 0);
  } else if (gb.buttons.pressed(Button.a)) begin("jump", JUMP_SPEED);
}

function moveFlies(gb: Gamebuino): void {
  for (const fly of flies) {
    const angle = gb.frameCount / 20 + fly.phase;
    fly.x = fly.home + 7 * Math.sin(angle);
    fly.y = 24 + 6 * Math.sin(angle * 1.7);
    if (darkness >= NIGHTFALL || !gb.collide.rectRect(hero.x + 2, hero.y, 9, 6, fly.x + 1, fly.y + 1, 3, 3)) continue;
    // It comes back out of reach.
    fly.home = 8 + ((hero.x + 22 + gb.random(16)) % 60);
    caught++;
    darkness = Math.max(darkness - 60, 0);
    flash = 144;
    gb.sound.tone(880 + 55 * (caught % 8), 60);
  }
}

function draw(gb: Gamebuino): void {
  const { display } = gb;
  display.drawImage(0, 0, pond);
  frog.play(display, hero.x, hero.y, hero.action, gb.millis() - hero.sinceMs);
  for (const fly of flies) firefly.play(display, fly.x, fly.y, "glow", gb.millis() + fly.phase * 150);
  const advice = darkness >= NIGHTFALL ? "Night falls" : caught === 0 ? "A jumps" : "";
  for (const [color, y] of [
    [NIGHT, 8],
    [MOON, 7],
  ]) {
    display.setColor(color);
    display.print(2, y, `★${caught}`);
    display.print(WIDTH - 2 - display.getTextBounds(advice, 0, y).w, y, advice);
  }
}
