// The types of the files that a cart imports. Importing "gbmeta" brings them into a project.

declare module "*.png" {
  const image: import("./index.ts").Image;
  export default image;
}

declare module "*.PNG" {
  export { default } from "*.png";
}

declare module "*.bmp" {
  export { default } from "*.png";
}

declare module "*.BMP" {
  export { default } from "*.png";
}

declare module "*.wav" {
  const sound: import("./index.ts").WavSound;
  export default sound;
}

declare module "*.WAV" {
  export { default } from "*.wav";
}

declare module "*.tmx" {
  const map: import("./index.ts").TileMap;
  export default map;
  /** By tile type, the class and properties that the tile sets give. */
  export const tiles: Record<number, { type: string; properties: import("./index.ts").Properties } | undefined>;
}

declare module "*.TMX" {
  export { default, tiles } from "*.tmx";
}

declare module "*.tmj" {
  export { default, tiles } from "*.tmx";
}

declare module "*.TMJ" {
  export { default, tiles } from "*.tmx";
}
