// What an imported Tiled map holds besides what is drawn. Each `type` is the class that its author gave.
import type { Point } from "./camera.ts";
import type { Properties } from "./layer.ts";
import type { MapObject } from "./object-layer.ts";

interface Described {
  type: string;
  properties: Properties;
}

export interface TileDetails extends Described {
  /** Its collision shapes, counted from the top left corner of its picture. */
  shapes?: MapObject[];
  /** How often Tiled's random brush picks it, if not 1. */
  probability?: number;
}

export interface LayerDetails extends Described {
  id?: number;
  name: string;
  kind: "tilelayer" | "objectgroup" | "imagelayer" | "group";
  /** The name of the group that it is in. */
  group?: string;
  visible: boolean;
  /** An image layer's file, as the map names it. */
  image?: string;
}

export interface TerrainSet extends Described {
  name: string;
  terrains: (Described & { name: string })[];
  /** By tile type, the terrain on each side and corner, clockwise from the top. They count from 1, and 0 is none. */
  tiles: Record<number, number[]>;
}

export interface TileSetDetails extends Described {
  name: string;
  firstType: number;
  terrainSets: TerrainSet[];
}

export interface MapDetails {
  type: string;
  parallaxOrigin: Point;
  /** Every layer and group, from the back to the front. */
  layers: LayerDetails[];
  tileSets: TileSetDetails[];
}
