import { foldPath } from "../board/card.ts";
import type { CartBundle, FirmwareBundle, GameBundle, GameIdentity } from "../board/game-bundle.ts";
import { cartFolder } from "../cart/cart-card.ts";
import { isWholeCard, LOADER_PATH } from "../formats/card-layout.ts";
import { crc32 } from "../formats/crc32.ts";

/** What tools and templates call a game whose author has not named it. */
const STOCK_NAME =
  /^(|app|build|cart|dist|download|firmware|game|hello|index|lib|main|my-?game|project|source|src|test|(test)?sketch([_\d].*)?)$/;
const MAX_MARKS = 64;
/** A cart with this many different lines can be told by them, whatever it is called. */
const TELLING_MARKS = 32;
/** Text among the machine code: a C string with a word in it. */
const C_STRING = /[A-Za-z][ -~]{4,200}(?=\0)/g;
const WORD = /[A-Za-z]{2}[a-z ]{2}|[A-Z ]{5}/;

/** Works out what `recognise` needs to know of a game. A compiled game is run for a moment, to learn its folder. */
export async function identifyGame(bundle: GameBundle): Promise<GameIdentity> {
  if (bundle.identity) return bundle.identity;
  if (bundle.kind === "cart") return identifyCart(bundle);
  if (isWholeCard(bundle.files)) return identifyCard(bundle);
  const { findGameFolder } = await import("../firmware/arduino/find-game-folder.ts");
  return identifyProgram(bundle, findGameFolder(bundle));
}

function identifyCart({ name, isNamed, code, sourceMap }: CartBundle): GameIdentity {
  // Unlike the code, the sources have no paths in them, and are the same when it is minified.
  const sources = sourceMap ? ownSources(sourceMap) : [code];
  const marks = marksOf(sources.flatMap((text) => text.split("\n")).map((line) => line.trim()));
  const isStock = STOCK_NAME.test(foldPath(name));
  const naming = isNamed && !isStock ? "declared" : isStock && marks.length < TELLING_MARKS ? "vague" : "derived";
  return { name: foldPath(name), naming, folder: cartFolder(name), build: buildOf([sources.join()]), marks };
}

/** Less the module that stands for "gbmeta", which every cart has. */
function ownSources(sourceMap: string): string[] {
  const { sources, sourcesContent }: { sources: string[]; sourcesContent: string[] } = JSON.parse(sourceMap);
  return sourcesContent.filter((_, index) => !sources[index].startsWith("gbmeta:"));
}

/** Every card starts with the same loader, so it is known by its games. */
function identifyCard({ files }: FirmwareBundle): GameIdentity {
  const games = [...files].filter(([path]) => /\.bin$/i.test(path) && foldPath(path) !== LOADER_PATH);
  const build = buildOf(games.map(([path, image]) => `${foldPath(path)} ${crc32(image)}`).sort());
  return { name: "/", naming: "derived", folder: "", build, marks: marksOf(games.map(([path]) => foldPath(path))) };
}

function identifyProgram({ name: fileName, image }: FirmwareBundle, folder: string): GameIdentity {
  const stem = foldPath(fileName).replace(/\.ino\b.*| ?\(\d+\)$/g, "");
  const hasStockFolder = STOCK_NAME.test(foldPath(folder));
  const strings = new TextDecoder("latin1").decode(image).match(C_STRING) ?? [];
  return {
    name: hasStockFolder ? `${foldPath(folder)}/${stem}` : foldPath(folder),
    naming: hasStockFolder && STOCK_NAME.test(stem) ? "vague" : "derived",
    folder,
    build: `${crc32(image)}-${image.length}`,
    marks: marksOf(strings.filter((text) => WORD.test(text))),
  };
}

function buildOf(texts: readonly string[]): string {
  const text = texts.join("\n");
  return `${hash(text)}-${text.length}`;
}

/** The lowest hashes are a sample that two builds draw alike. */
function marksOf(texts: readonly string[]): number[] {
  return [...new Set(texts.map(hash))].sort((one, other) => one - other).slice(0, MAX_MARKS);
}

function hash(text: string): number {
  return crc32(new TextEncoder().encode(text));
}
