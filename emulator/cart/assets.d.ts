// The types of the files that a cart imports. Importing "gbmeta" brings them into a project.

declare module "*.png" {
  const image: import("./index.ts").Image;
  export default image;
  /** Only `with { palette: ... }`: the 16 colours that its indices stand for. */
  export const palette: import("./index.ts").Color[];
  /** Only `with { font: "8x8" }`: the picture as a grid of characters. */
  export const font: import("./index.ts").GFXfont;
}

declare module "*.PNG" {
  export { default, font, palette } from "*.png";
}

declare module "*.bmp" {
  export { default, font, palette } from "*.png";
}

declare module "*.BMP" {
  export { default, font, palette } from "*.png";
}

declare module "*.aseprite" {
  const sheet: import("./index.ts").SpriteSheet;
  export default sheet;
  /** The same frames, for `drawImage`. */
  export const image: import("./index.ts").Image;
  /** Only `with { palette: ... }`: the 16 colours that its indices stand for. */
  export const palette: import("./index.ts").Color[];
  export const slices: import("./index.ts").SpriteSlice[];
}

declare module "*.ASEPRITE" {
  export { default, image, palette, slices } from "*.aseprite";
}

declare module "*.ase" {
  export { default, image, palette, slices } from "*.aseprite";
}

declare module "*.ASE" {
  export { default, image, palette, slices } from "*.aseprite";
}

declare module "*.gif" {
  export { default, image, palette, slices } from "*.aseprite";
}

declare module "*.GIF" {
  export { default, image, palette, slices } from "*.aseprite";
}

declare module "*.gpl" {
  const palette: import("./index.ts").Color[];
  export default palette;
}

declare module "*.GPL" {
  export { default } from "*.gpl";
}

declare module "*.hex" {
  export { default } from "*.gpl";
}

declare module "*.HEX" {
  export { default } from "*.gpl";
}

declare module "*.pal" {
  export { default } from "*.gpl";
}

declare module "*.PAL" {
  export { default } from "*.gpl";
}

declare module "*.bdf" {
  const font: import("./index.ts").GFXfont;
  export default font;
}

declare module "*.BDF" {
  export { default } from "*.bdf";
}

declare module "*.fnt" {
  export { default } from "*.bdf";
}

declare module "*.FNT" {
  export { default } from "*.bdf";
}

declare module "*.wav" {
  const sound: import("./index.ts").WavSound;
  export default sound;
}

declare module "*.WAV" {
  export { default } from "*.wav";
}

declare module "*.ogg" {
  export { default } from "*.wav";
}

declare module "*.OGG" {
  export { default } from "*.wav";
}

declare module "*.oga" {
  export { default } from "*.wav";
}

declare module "*.OGA" {
  export { default } from "*.wav";
}

declare module "*.mp3" {
  export { default } from "*.wav";
}

declare module "*.MP3" {
  export { default } from "*.wav";
}

declare module "*.tmx" {
  const map: import("./index.ts").TileMap;
  export default map;
  /** By tile type, what the tile sets say of a tile. */
  export const tiles: Record<number, import("./index.ts").TileDetails | undefined>;
  /** The rest that the map holds: its class, and those of its layers and tile sets, with their properties. */
  export const details: import("./index.ts").MapDetails;
}

declare module "*.TMX" {
  export { default, details, tiles } from "*.tmx";
}

declare module "*.tmj" {
  export { default, details, tiles } from "*.tmx";
}

declare module "*.TMJ" {
  export { default, details, tiles } from "*.tmx";
}
