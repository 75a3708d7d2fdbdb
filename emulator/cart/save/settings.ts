import { InputError } from "../../board/errors.ts";
import type { CartBoard } from "../cart-board.ts";
import { LangCode } from "../language-codes.ts";
import { Save } from "./save.ts";
import { SAVETYPE_BLOB, SAVETYPE_INT } from "./save-file.ts";

export const SETTING_VOLUME: number = 0;
export const SETTING_VOLUME_MUTE: number = 1;
export const SETTING_DEFAULTNAME: number = 2;
export const SETTING_LANGUAGE: number = 3;
export const SETTING_NEOPIXELS_INTENSITY: number = 4;

const READ_AT_START = [SETTING_VOLUME, SETTING_VOLUME_MUTE, SETTING_LANGUAGE, SETTING_NEOPIXELS_INTENSITY];

/** The settings that every game on a card shares. */
export function openSettings(board: CartBoard): Save {
  const settings = new Save(board, "/SETTINGS.SAV", "GBMS");
  settings.config(32, [
    [SETTING_VOLUME, SAVETYPE_INT, 6],
    [SETTING_DEFAULTNAME, SAVETYPE_BLOB, "gamebuinian", 13],
    [SETTING_LANGUAGE, SAVETYPE_INT, LangCode.en],
    [SETTING_NEOPIXELS_INTENSITY, SAVETYPE_INT, 4],
  ]);
  try {
    for (const index of READ_AT_START) settings.get(index);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError("SETTINGS.SAV on the card has a blob where a number belongs. Move it away to start afresh.");
  }
  return settings;
}
