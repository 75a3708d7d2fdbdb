import type { CardFiles } from "./card.ts";

/** Everything that a game consists of, as plain data that can be posted to a worker. */
export type GameBundle = CartBundle | FirmwareBundle;

export interface CartBundle {
  kind: "cart";
  name: string;
  /** The cart's main file, as messages should name it. */
  entry: string;
  /** A JavaScript expression for the cart's `CartFactory`, with its imports and assets inside. */
  code: string;
  /** The source map of `code` as JSON, sources included, to show where an error came from. */
  sourceMap?: string;
}

export interface FirmwareBundle {
  kind: "firmware";
  name: string;
  /** The `.bin`, for flash address 0x4000. */
  image: Uint8Array;
  /** The files that came with it, by their paths from the folder that holds the `.bin`. */
  files: CardFiles;
  /** The `.elf` that the image was made from. */
  symbols?: SymbolFile;
  /** Why an `.elf` that came with the game is not used. */
  symbolsWarning?: string;
}

export interface SymbolFile {
  /** As messages should name it. */
  name: string;
  bytes: Uint8Array;
  /** The author's source files that are at hand, by the paths that the compiler recorded. */
  sources: ReadonlyMap<string, SourceFile>;
}

export interface SourceFile {
  /** Where it is on this machine, as messages should name it. */
  path: string;
  text: string;
}
