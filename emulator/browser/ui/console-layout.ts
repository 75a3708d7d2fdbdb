import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";

export interface Layout {
  shape: "wide" | "tall" | "bare";
  /** A game pixel's side, in CSS pixels: a whole number of device pixels wherever one fits. */
  pixel: number;
  /** The length that console.css measures the case in, in CSS pixels. */
  unit: number;
}

export interface Space {
  width: number;
  height: number;
  pixelRatio: number;
}

/** What each case adds to the screen, margins included, in units. */
const CASES = [
  { shape: "wide", across: 192, down: 62 },
  { shape: "tall", across: 36, down: 160 },
] as const;

/** The screen grows in whole steps; the case takes up the difference, within these shares of a game pixel. */
const SLIMMEST_CASE = 0.6;
const FATTEST_CASE = 1.25;
/** Below this the buttons would be too small to press. */
const SMALLEST_UNIT = 0.9;
const ROUNDING_SLACK = 1e-6;

/** The case that gives the largest screen in this space, or none if `bare` or if none fits. */
export function fitConsole(space: Space, bare: boolean): Layout {
  const { width, height } = space;
  const layouts = CASES.map(({ shape, across, down }) => {
    const largest = Math.min(
      (width - across * SMALLEST_UNIT) / SCREEN_WIDTH,
      (height - down * SMALLEST_UNIT) / SCREEN_HEIGHT,
      width / (SCREEN_WIDTH + across * SLIMMEST_CASE),
      height / (SCREEN_HEIGHT + down * SLIMMEST_CASE),
    );
    const pixel = snap(largest, space);
    const spare = Math.min((width - SCREEN_WIDTH * pixel) / across, (height - SCREEN_HEIGHT * pixel) / down);
    return { shape, pixel, unit: Math.min(spare, pixel * FATTEST_CASE) };
  });
  const [best] = layouts.sort((one, other) => other.pixel - one.pixel || other.unit - one.unit);
  if (!bare && best.pixel >= 1) return best;
  const largest = Math.min(width / SCREEN_WIDTH, height / SCREEN_HEIGHT);
  return { shape: "bare", pixel: snap(largest, space) || largest, unit: Math.min(largest, 2) };
}

function snap(pixel: number, { pixelRatio }: Space): number {
  return Math.floor(pixel * pixelRatio + ROUNDING_SLACK) / pixelRatio;
}
