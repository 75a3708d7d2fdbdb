import { Animation, type Image, rgb565, SpriteSheet, TileSet } from "gbmeta";
import ending from "./art/ending.png";
import frost from "./art/frost.png";
import keep from "./art/keep.png";
import meadow from "./art/meadow.png";
import title from "./art/title.png";
import { TILE_SIZE, Tile } from "./tiles.ts";

/** The first eight colours of every palette, which the sprites and the text use. */
export enum Ink {
  black,
  white,
  red,
  maroon,
  gold,
  orange,
  ice,
  blue,
}

const SHARED_COLORS = [0x181428, 0xfff4d8, 0xe04038, 0x882848, 0xffcc48, 0xe88030, 0x98e0f0, 0x4088d0];

interface Theme<Art> {
  art: Art;
  /** On the 16-colour display, a picture's pixels become the nearest of these. */
  palette: readonly number[];
}

function theme<Art>(art: Art, ownColors: number[]): Theme<Art> {
  return { art, palette: [...SHARED_COLORS, ...ownColors].map((rgb) => rgb565(rgb >> 16, rgb >> 8, rgb)) };
}

/** Every sheet has the same layout: tiles from 0, their other animation frames from 24, banks and verges from 32. */
function tileSet(sheet: Image): TileSet {
  return new TileSet(new SpriteSheet(sheet, { width: TILE_SIZE, height: TILE_SIZE }))
    .animate(Tile.water, new Animation({ frames: [Tile.water, 24, 25, 26], frameMs: 260 }))
    .animate(Tile.key, new Animation({ frames: [Tile.key, 27], frameMs: 340 }))
    .animate(Tile.flowers, new Animation({ frames: [Tile.flowers, 28], frameMs: 600 }))
    .animate(Tile.torch, new Animation({ frames: [Tile.torch, 29], frameMs: 160 }))
    .animate(Tile.beacon, new Animation({ frames: [Tile.beacon, 30], frameMs: 200 }));
}

/** In the order of `WORLDS`. */
export const WORLD_THEMES: readonly Theme<TileSet>[] = [
  theme(tileSet(meadow), [0x184848, 0x288048, 0x58ac48, 0x98d458, 0xb08050, 0xe0c088, 0x505478, 0x9898b0]),
  theme(tileSet(frost), [0x204060, 0x307880, 0xc8d8f0, 0xf0f8ff, 0x7884b8, 0xa0acd8, 0x404878, 0x6870a0]),
  theme(tileSet(keep), [0x282040, 0x383058, 0x484070, 0x605888, 0x786878, 0xa09090, 0x584060, 0x906880]),
];

export const NIGHT: Theme<SpriteSheet> = theme(
  new SpriteSheet(title),
  [0x202048, 0x303068, 0x484488, 0x7060a8, 0x183040, 0x205050, 0x383458, 0x686890],
);

export const DAWN: Theme<SpriteSheet> = theme(
  new SpriteSheet(ending),
  [0x584890, 0xa05898, 0xe87888, 0xffb080, 0x205048, 0x408850, 0x583c68, 0xb08890],
);
