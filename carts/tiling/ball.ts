import { type Renderable, rgb565, SCREEN_HEIGHT, SCREEN_WIDTH, swapBytes } from "gbmeta";

const SIZE = 16;
const LEFT = (SCREEN_WIDTH - SIZE) / 2;
const TOP = (SCREEN_HEIGHT - SIZE) / 2;

const KEY = rgb565(255, 0, 255);
const INKS: Record<string, number> = {
  ".": KEY,
  "#": rgb565(56, 12, 24),
  "1": rgb565(120, 20, 32),
  "2": rgb565(176, 36, 32),
  "3": rgb565(224, 72, 32),
  "4": rgb565(248, 124, 48),
  "5": rgb565(255, 192, 112),
  "6": rgb565(255, 248, 224),
};

const PICTURE = [
  ".....######.....",
  "...##333332##...",
  "..#3444443322#..",
  ".#345554433221#.",
  ".#456654433221#.",
  "#34566544332221#",
  "#34555443332211#",
  "#34444433322211#",
  "#33444333222111#",
  "#33333332222112#",
  "#23333222221112#",
  ".#222222221112#.",
  ".#122222111123#.",
  "..#1111111123#..",
  "...##112223##...",
  ".....######.....",
];

const PIXELS = Uint16Array.from(PICTURE.join(""), (ink) => swapBytes(INKS[ink]));
const SWAPPED_KEY = swapBytes(KEY);

/** The ball, in the middle of the screen. The floor shows through wherever it has the key colour. */
export const ball: Renderable = {
  draw(sliceY: number, sliceHeight: number, buffer: Uint16Array): void {
    const end = Math.min(TOP + SIZE, sliceY + sliceHeight);
    for (let y = Math.max(TOP, sliceY); y < end; y++) {
      for (let x = 0; x < SIZE; x++) {
        const pixel = PIXELS[(y - TOP) * SIZE + x];
        if (pixel !== SWAPPED_KEY) buffer[(y - sliceY) * SCREEN_WIDTH + LEFT + x] = pixel;
      }
    }
  },
};
