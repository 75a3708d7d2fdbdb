export const TILE_SIZE: number = 16;

/** What a tile does. Each world's tile set has its own picture for it: a tree is a pillar in the keep. */
export enum Tile {
  water,
  lawn,
  tree,
  roughGrass,
  wall,
  closedDoor,
  openDoor,
  key,
  floor,
  wallTop,
  flowers,
  bridge,
  rock,
  torch,
  banner,
  carpet,
  window,
  statue,
  beacon,
}

/** Each tile's character in a world's plan, in the order of `Tile`. */
export const LEGEND: string = "~.T*#DOk_=,botBcwsF";

const WALKABLE = new Set([Tile.lawn, Tile.openDoor, Tile.floor, Tile.flowers, Tile.bridge, Tile.carpet]);

export function isSolid(tile: Tile): boolean {
  return !WALKABLE.has(tile);
}
