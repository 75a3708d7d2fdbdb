import type { CardFiles } from "./card.ts";

/** Everything that a game consists of, as plain data that can be posted to a worker. */
export type GameBundle = CartBundle | FirmwareBundle;

export interface CartBundle {
  kind: "cart";
  name: string;
  /** Whether that name is its own `FOLDER_NAME`, rather than its file's or folder's. */
  isNamed?: boolean;
  /** A built page carries this, having nothing to work it out with. */
  identity?: GameIdentity;
  /** The cart's main file, as messages should name it. */
  entry: string;
  /** A JavaScript expression for the cart's `CartFactory`, with its imports and assets inside. */
  code: string;
  /** The source map of `code` as JSON, sources included, to show where an error came from. */
  sourceMap?: string;
  /** What its assets lost on the way in. Each run starts by warning of these. */
  warnings?: string[];
}

export interface FirmwareBundle {
  kind: "firmware";
  name: string;
  identity?: GameIdentity;
  /** The `.bin`, for flash address 0x4000. */
  image: Uint8Array;
  /** The files that came with it, by their paths from the folder that holds the `.bin`. */
  files: CardFiles;
  /** What `gbmeta build` was told, for the game's page to use in place of its guesses. */
  choices?: { folder?: string; usb?: "in" | "out" };
  /** The `.elf` that the image was made from. */
  symbols?: SymbolFile;
  /** Why an `.elf` that came with the game is not used. */
  symbolsWarning?: string;
}

/** What a game can be known by, wherever it lies and whatever its file is called. */
export interface GameIdentity {
  name: string;
  /** Whether the author chose the name to tell the game by, or it came from a folder, or many games have it. */
  naming: "declared" | "derived" | "vague";
  /** Its own folder on a card, or "" if it has none. */
  folder: string;
  /** The same only for the same program. */
  build: string;
  /** Hashes of some of its texts, most of which outlive a rebuild. */
  marks: number[];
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
