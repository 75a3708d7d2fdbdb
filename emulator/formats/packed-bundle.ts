import type { GameBundle } from "../board/game-bundle.ts";

/** The id of the element in which a page made by `gbmeta build` keeps its game: packed, deflated, and as base64. */
export const GAME_ELEMENT_ID: string = "gbmeta-game";

const LINE_FEED = 10;

/** A game as bytes, for the dev server to send or a page to hold: a line of JSON, then any image and files. */
export function packBundle(bundle: GameBundle): Uint8Array {
  const line = (header: object): Uint8Array => new TextEncoder().encode(`${JSON.stringify(header)}\n`);
  if (bundle.kind === "cart") return line(bundle);
  // Symbols are for the author alone: `served-bundle.ts` adds them for the dev server.
  const { image, files, symbols, symbolsWarning, ...rest } = bundle;
  const contents = [image, ...files.values()];
  const parts = [line({ ...rest, paths: [...files.keys()], sizes: contents.map(({ length }) => length) }), ...contents];
  const packed = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const part of parts) {
    packed.set(part, end);
    end += part.length;
  }
  return packed;
}

export function unpackBundle(packed: Uint8Array): GameBundle {
  let end = packed.indexOf(LINE_FEED) + 1;
  const { paths, sizes, ...header } = JSON.parse(new TextDecoder().decode(packed.subarray(0, end)));
  if (header.kind === "cart") return header;
  const [image, ...contents] = sizes.map((size: number) => {
    end += size;
    return packed.slice(end - size, end);
  });
  return { ...header, image, files: new Map(paths.map((path: string, index: number) => [path, contents[index]])) };
}
