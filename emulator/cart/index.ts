// What `import ... from "gbmeta"` gives: the cart API and the rendering core.
export * from "../../core/index.ts";
export { constrain, map, wrap } from "./arduino.ts";
export * from "./buttons.ts";
export type { Gamebuino } from "./gamebuino.ts";
export { LangCode, type MultiLang } from "./language.ts";
export { Rotation } from "./panel-link.ts";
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
