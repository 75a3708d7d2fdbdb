import { type CardOverlay, foldPath, mergeOverlays, overlayCard } from "../../board/card.ts";
import { messageOf } from "../../board/errors.ts";
import type { Game } from "../../board/machine.ts";
import { decodeSave, type SaveBlocks } from "../../cart/save/save-file.ts";
import { cString, pastTheEnd, type Structure, Unreadable, type Value } from "../expressions/values.ts";

const SAVE_NAME = /(^|\/)save\.sav$/i;

/**
 * The blocks of a game's `SAVE.SAV`: the one that it has written, or else the one that it started with. Of several,
 * that in the folder of the game's name counts.
 */
export function readSaveBlocks(game: Game, start: CardOverlay, changes: CardOverlay): SaveBlocks {
  const savesIn = (card: CardOverlay): string[] => [...card.keys()].filter((path) => SAVE_NAME.test(path));
  const own = game.firmware?.files ?? new Map();
  const card = overlayCard(own, mergeOverlays(start, changes));
  const paths = [changes, start, own].map(savesIn).find((found) => found.length > 0) ?? [];
  const path = paths.length > 1 ? paths.find((each) => foldPath(each) === foldPath(`${game.name}/SAVE.SAV`)) : paths[0];
  if (!path && paths.length > 1) throw new Unreadable(`cannot tell which save is the game's: ${paths.join(", ")}.`);
  const file = path && card.get(path);
  try {
    // Whoever's name the file starts with, the game has accepted it.
    return file ? decodeSave(undefined, file) : new Map();
  } catch (error) {
    throw new Unreadable(`cannot read ${path}: ${messageOf(error)}.`);
  }
}

/** A blob of a save: a list of bytes, which also equals the text that it holds. */
export class SavedBlob implements Structure {
  constructor(readonly identity: Uint8Array) {}

  get length(): number {
    return this.identity.length;
  }

  get isText(): boolean {
    return /^[^\p{Cc}\ufffd]{2,}\0+$/u.test(new TextDecoder().decode(this.identity));
  }

  text(): string {
    return cString(this.identity);
  }

  memberNames(): string[] {
    return ["length"];
  }

  member(name: string): Value | undefined {
    return name === "length" ? this.length : undefined;
  }

  item(key: number | string): Value | undefined {
    return typeof key === "number" ? (this.identity[key] ?? pastTheEnd(key, this.length)) : undefined;
  }
}
