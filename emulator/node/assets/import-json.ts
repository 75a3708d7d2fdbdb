import { basename } from "node:path";
import { readAssetText } from "./asset-file.ts";
import type { AssetExports, AssetImport } from "./asset-import.ts";

const MAX_FILE_MIB = 256;
/** What a `TileMap` has, and Tiled's JSON has not. */
const MAP_MEMBERS = "draw drawLayer layer objectLayer objects tileSet typeAt findTile collides move".split(" ");

/**
 * JSON is data, which esbuild reads. A Tiled map under that extension is data too, as its types say, but one that is
 * taken for a `TileMap` tells how to get one.
 */
export function importJson({ path, code }: AssetImport): AssetExports | undefined {
  const map = parseMap(readAssetText(path, MAX_FILE_MIB));
  if (!map) return undefined;
  const advice = `${basename(path)} is a Tiled map, imported as plain data. For a TileMap, rename it to end in .tmj.`;
  const data = code.constant(`JSON.parse(${JSON.stringify(JSON.stringify(map))})`);
  // The error's stack starts in the cart, since nobody wrote this code.
  const refusal = code.constant(`{ get: function get() {
    const error = new TypeError(${JSON.stringify(advice)});
    Error.captureStackTrace?.(error, get);
    throw error;
  } }`);
  const members = MAP_MEMBERS.filter((name) => !(name in map)).map((name) => `${name}: ${refusal}`);
  const named = Object.keys(map).map((name) => [name, `${data}[${JSON.stringify(name)}]`]);
  return { ...Object.fromEntries(named), default: `Object.defineProperties(${data}, { ${members.join(", ")} })` };
}

function parseMap(text: string): object | undefined {
  if (!text.includes('"tilesets"')) return undefined;
  try {
    const data = JSON.parse(text);
    return Array.isArray(data.layers) && data.tilewidth ? data : undefined;
  } catch {
    // esbuild shows where the mistake is.
    return undefined;
  }
}
