// How new a picture is. Unlike RAM, the screen holds only what matters to a player: no stack, no buffers, no seeds.
// It is judged tile by tile, so that a hero in a new corner stands out from a busy background. Each tile has two features:
// the set of its colours, which a step of scrolling or animation seldom changes, and its pixels, which tell texts apart.
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";

const TILE_SIZE = 16;
const COLUMNS = SCREEN_WIDTH / TILE_SIZE;
const TILES = COLUMNS * (SCREEN_HEIGHT / TILE_SIZE);
/** Most games draw each of their pixels as two by two. */
const STRIDE = 2;
const HASH_BITS = 24;
/** New pixels in known colours are worth this much of new colours. */
const PIXELS_WORTH = 0.1;
/** Added to a feature's variety, so that its first few values do not outweigh everything. */
const BASE_VARIETY = 3;

/** A hash for the colours of each tile, and then one for the pixels of each. */
export function featuresOf(screen: Uint16Array): Int32Array {
  const features = new Int32Array(2 * TILES);
  for (let y = 0; y < SCREEN_HEIGHT; y += STRIDE) {
    const firstTile = Math.floor(y / TILE_SIZE) * COLUMNS;
    for (let x = 0; x < SCREEN_WIDTH; x += STRIDE) {
      const tile = firstTile + Math.floor(x / TILE_SIZE);
      const color = screen[y * SCREEN_WIDTH + x];
      // Each colour has one of 32 bits.
      features[tile] |= 1 << (mix(0, color) >>> 27);
      features[TILES + tile] = mix(features[TILES + tile], color);
    }
  }
  return features.map((feature, index) => mix(mix(feature, 0), index) >>> (32 - HASH_BITS));
}

function mix(hash: number, value: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ value, 0x9e3779b1);
}

/** Every picture that has been seen. */
export class Scenery {
  private readonly timesSeen = new Uint8ClampedArray(2 ** HASH_BITS);
  /** How many different values each feature has had. */
  private readonly variety = new Uint32Array(2 * TILES);

  /** Counts a picture, and gives its worth: most for a first sight in a tile that has shown few things. */
  see(features: Int32Array): number {
    const { timesSeen, variety } = this;
    let worth = 0;
    for (let index = 0; index < features.length; index++) {
      const times = ++timesSeen[features[index]];
      if (times === 1) variety[index]++;
      worth += (index < TILES ? 1 : PIXELS_WORTH) / (times * times * (BASE_VARIETY + variety[index]));
    }
    return worth;
  }
}
