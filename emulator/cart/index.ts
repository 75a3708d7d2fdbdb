// What `import ... from "gbmeta"` gives: the cart API and the rendering core.
import type { Gamebuino } from "./gamebuino.ts";

export * from "../../core/index.ts";
export { DEFAULT_PALETTE as defaultColorPalette } from "../../core/pixels/palette.ts";
export * from "./buttons.ts";
// In place of the core's, so that the darkest blues are not taken for palette indices.
export {
  asColor,
  BlendMode,
  Color,
  ColorIndex,
  ColorMode,
  createColor as rgb565,
  type Ink,
} from "./graphics/colors.ts";
export * from "./graphics/constants.ts";
export type { Graphics } from "./graphics/graphics.ts";
export { Image } from "./graphics/image.ts";
export type { Bitmap } from "./graphics/library-bitmaps.ts";
export { BIN, DEC, HEX, OCT } from "./graphics/print-format.ts";
export { ROTATION_DOWN, ROTATION_LEFT, ROTATION_RIGHT, ROTATION_UP, Rotation } from "./graphics/tft.ts";
export type { MultiLang } from "./language.ts";
export * from "./language-codes.ts";
export type { SaveDefault } from "./save/save.ts";
export { SAVETYPE_BLOB, SAVETYPE_INT } from "./save/save-file.ts";
export {
  SETTING_DEFAULTNAME,
  SETTING_LANGUAGE,
  SETTING_NEOPIXELS_INTENSITY,
  SETTING_VOLUME,
  SETTING_VOLUME_MUTE,
} from "./save/settings.ts";
export { type Sound_FX, Sound_FX_Wave } from "./sound/effect.ts";
export type { WavSound } from "./sound/voices.ts";
export type { Gamebuino };

/** The console that `setup` and `loop` are given. The machine that runs a cart fills this in; elsewhere it is undefined. */
export const gb: Gamebuino = undefined as never;
