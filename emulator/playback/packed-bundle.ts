import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import type { GameBundle } from "../board/game-bundle.ts";

/** The id of the element in which a page made by `gbmeta build` keeps its packed game, as base64. */
export const GAME_ELEMENT_ID: string = "gbmeta-game";

const HEADER = "bundle.json";

/** A game as bytes, for the dev server to send or a page to hold. */
export function packBundle(bundle: GameBundle, { compress = false } = {}): Uint8Array {
  // A fixed date gives the same bytes for the same game.
  const options = { level: compress ? 9 : 0, mtime: new Date(2000, 0) } as const;
  if (bundle.kind === "cart") return zipSync({ [HEADER]: strToU8(JSON.stringify(bundle)) }, options);
  const { image, files, ...rest } = bundle;
  const header = strToU8(JSON.stringify({ ...rest, paths: [...files.keys()] }));
  return zipSync({ [HEADER]: header, image, ...Object.fromEntries([...files.values()].entries()) }, options);
}

export function unpackBundle(bytes: Uint8Array): GameBundle {
  const entries = unzipSync(bytes);
  const { paths, ...header } = JSON.parse(strFromU8(entries[HEADER]));
  if (header.kind === "cart") return header;
  const files = new Map(paths.map((path: string, index: number) => [path, entries[index]]));
  return { ...header, image: entries.image, files };
}
