import {
  type Gamebuino,
  type Renderable,
  SpriteSheet,
  sliceSurface,
  TileGrid,
  TileLayer,
  TileMap,
  TileSet,
} from "gbmeta";
import reef from "./reef.png";

const TILE_SIZE = 32;
const DRIFT_PIXELS_PER_MS = 0.008;

// The plans number the tiles of reef.png in hex; tile 0 is blank.
const layer = (parallaxX: number, ...plan: string[]): TileLayer =>
  new TileLayer(TileGrid.fromText("0123456789abcd", plan), { parallaxX, repeat: true });

const MAP = new TileMap({
  tileWidth: TILE_SIZE,
  tileSet: new TileSet(new SpriteSheet(reef, { width: TILE_SIZE, height: TILE_SIZE })),
  layers: [
    layer(0.4, "2121121", "4343343", "5655656", "7777777"),
    layer(1, "00000000", "00000000", "c000c00c", "b98abd8b"),
  ],
});

/** Open water and the sea bed, which drift by at two speeds for ever. */
export class Reef implements Renderable {
  private readonly camera = { x: 0, y: 0 };

  update(gb: Gamebuino): void {
    this.camera.x = gb.millis() * DRIFT_PIXELS_PER_MS;
  }

  draw(sliceY: number, _sliceHeight: number, buffer: Uint16Array): void {
    MAP.draw(sliceSurface(buffer, sliceY), this.camera);
  }
}
