import {
  Animation,
  blit,
  ditherPattern,
  fillCircle,
  fillTriangle,
  PatternCanvas,
  PixelFormat,
  SpriteSheet,
  Surface,
  wrap,
} from "gbmeta";
import boat from "./boat.png";
import gull from "./gull.png";
import lighthouse from "./lighthouse.png";
import { Ink } from "./palette.ts";

const WIDTH = 80;
const HEIGHT = 64;
const HORIZON = 40;
const SUN = { x: 28, y: 33, radius: 13 };
const LAMP = { x: 69, y: 22 };
const CHECKERS = ditherPattern(8);

const BOAT = new SpriteSheet(boat, { width: 17 });
const GULL = new SpriteSheet(gull, { width: 7 });
const LIGHTHOUSE = new SpriteSheet(lighthouse);
const SAILING = new Animation({ frames: [0, 1], frameMs: 320 });
const FLAPPING = new Animation({ frames: [0, 1, 2, 1], frameMs: [360, 120, 160, 120] });

const CLOUDS = [
  { x: 0, y: 13, width: 20, ink: Ink.rose, msPerPixel: 500 },
  { x: 52, y: 6, width: 14, ink: Ink.plum, msPerPixel: 800 },
  { x: 50, y: 26, width: 24, ink: Ink.plum, msPerPixel: 320 },
];

const BACKDROP = paintBackdrop();

/** Draws the scene, 80x64, as it is at a time. */
export function drawHarbour(target: Surface, timeMs: number): void {
  blit(target, 0, 0, BACKDROP);
  drawClouds(target, timeMs);
  drawWaves(target, timeMs);
  for (let bird = 0; bird < 3; bird++) {
    const x = wrap(bird * 9 + 24 + timeMs / 140, WIDTH + 40) - GULL.width;
    GULL.draw(target, x, 12 + ((bird * 7) % 10), FLAPPING.frameAt(timeMs + bird * 250));
  }
  drawBeam(target, timeMs);
  LIGHTHOUSE.draw(target, LAMP.x - 11, LAMP.y - 5);
  const boatX = wrap(22 + timeMs / 200, WIDTH + BOAT.width) - BOAT.width;
  BOAT.draw(target, boatX, 43 + Math.sin(timeMs / 400), SAILING.frameAt(timeMs));
}

/** What never moves is drawn once. */
function paintBackdrop(): Surface {
  const backdrop = new Surface(PixelFormat.indexed4, WIDTH, HEIGHT);
  paintBands(backdrop, 0, 7, [Ink.indigo, Ink.violet, Ink.plum, Ink.rose, Ink.coral, Ink.amber]);
  for (let star = 1; star < 9; star++) backdrop.plot((star * star * 19) % WIDTH, (star * 5) % 9, Ink.grey);
  fillCircle(new PatternCanvas(backdrop, CHECKERS), SUN.x, SUN.y, SUN.radius + 2, Ink.amber);
  fillCircle(backdrop, SUN.x, SUN.y, SUN.radius, Ink.yellow);
  fillCircle(backdrop, SUN.x, SUN.y, SUN.radius - 4, Ink.white);
  fillTriangle(backdrop, -12, HORIZON, 2, HORIZON - 8, 16, HORIZON, Ink.violet);
  fillTriangle(backdrop, 44, HORIZON, 54, HORIZON - 5, 70, HORIZON, Ink.plum);
  paintBands(backdrop, HORIZON, 8, [Ink.blue, Ink.deepBlue, Ink.navy]);
  return backdrop;
}

/** Bands of colour, each fading into the next through a two-colour pattern. */
function paintBands(target: Surface, top: number, bandHeight: number, inks: readonly Ink[]): void {
  for (const [band, ink] of inks.entries()) {
    const y = top + band * bandHeight;
    target.fillRect(0, y, WIDTH, bandHeight, ink);
    if (band > 0) new PatternCanvas(target, CHECKERS, inks[band - 1]).fillRect(0, y - 1, WIDTH, 2, ink);
  }
}

function drawClouds(target: Surface, timeMs: number): void {
  for (const { x, y, width, ink, msPerPixel } of CLOUDS) {
    const left = Math.floor(wrap(x - timeMs / msPerPixel + width, WIDTH + width)) - width;
    target.fillRect(left + 5, y - 2, width / 3, 1, ink);
    target.fillRect(left + 3, y - 1, width - 8, 1, ink);
    target.fillRect(left, y, width, 1, ink);
    target.fillRect(left + 2, y + 1, width - 3, 1, ink + 1);
  }
}

/** Ripples, and the sun's reflection, which narrows and reddens towards the shore. */
function drawWaves(target: Surface, timeMs: number): void {
  for (let depth = 0; HORIZON + depth < HEIGHT; depth += 2) {
    const sway = Math.sin(timeMs / 350 + depth * 2.2);
    const reach = Math.round(SUN.radius - depth * 0.45 + sway * 1.5);
    target.fillRect(SUN.x - reach + sway * 2, HORIZON + depth, 2 * reach, 1, Ink.yellow - Math.floor(depth / 6));
    const rippleX = wrap(depth * depth * 3 - (timeMs * (depth + 4)) / 4000, WIDTH + 6) - 6;
    target.fillRect(rippleX, HORIZON + depth + 1, 3 + depth / 6, 1, depth < 10 ? Ink.cyan : Ink.blue);
  }
}

/** A pattern with no background lets the sky show through the light. */
function drawBeam(target: Surface, timeMs: number): void {
  const tipX = LAMP.x - 46 * Math.cos(timeMs / 900);
  fillTriangle(new PatternCanvas(target, CHECKERS), LAMP.x, LAMP.y, tipX, LAMP.y - 5, tipX, LAMP.y + 4, Ink.yellow);
}
