import { PixelFormat, Surface } from "../../core/index.ts";
import { bmp, importAsset } from "./assets.ts";

export const [H, V, D] = [0x80000000, 0x40000000, 0x20000000];
/** Two 2x2 tiles whose pixels are, in RGB565, 1 2 / 3 4 and 5 6 / 7 8. */
export const TILES = bmp({ width: 4, height: -2, depth: 16 }, "0100 0200 0500 0600 0300 0400 0700 0800");
export const TILE_SET =
  '<tileset firstgid="1" name="t" tilewidth="2" tileheight="2"><image source="tiles.bmp"/></tileset>';
export const JSON_TILE_SET = { firstgid: 1, tilewidth: 2, tileheight: 2, image: "tiles.bmp" };
export const IDS = [2, 0, 1 + H];
export const PACKED = Buffer.from(Uint32Array.from(IDS).buffer);
export const PICTURE = [5, 6, 0, 0, 2, 1, 7, 8, 0, 0, 4, 3];

export const csv = (ids: unknown[], attributes = 'name="ground"') =>
  `<layer ${attributes}><data encoding="csv">\n${ids}\n</data></layer>`;
export const base64 = (bytes: Buffer, compression = "") =>
  `<layer><data encoding="base64" compression="${compression}">\n   ${bytes.toString("base64")}\n  </data></layer>`;
export const tmx = (layers: string, tileSets = TILE_SET, attributes = 'width="3" height="1"') =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<map ${attributes} tilewidth="2" tileheight="2">\n${tileSets}\n${layers}\n</map>\n`;
export const tmj = (layer: object, tileSet: object = JSON_TILE_SET) =>
  JSON.stringify({
    width: 3,
    height: 1,
    tilewidth: 2,
    tileheight: 2,
    tilesets: [tileSet],
    layers: [{ type: "tilelayer", ...layer }],
  });

export const chunk = (x: number, y: number, width: number, ids: number[]) =>
  `<chunk x="${x}" y="${y}" width="${width}" height="1">\n${ids}\n</chunk>`;
export const infinite = (chunks: string, rest = "") =>
  tmx(`<layer><data encoding="csv">${chunks}</data></layer>${rest}`, TILE_SET, 'infinite="1" width="30" height="20"');

export function load(text: string, files = {}, name = "map.tmx") {
  return importAsset(name, { [name]: text, "tiles.bmp": TILES, ...files });
}

export function draw({ default: map }, timeMs = 0) {
  const target = new Surface(PixelFormat.rgb565, map.width, map.height);
  map.draw(target, { x: 0, y: 0 }, timeMs);
  return [...target.pixels];
}
