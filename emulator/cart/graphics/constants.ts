// The library's global names.
import { Color, ColorIndex } from "./colors.ts";

export const BLACK: Color = Color.black;
export const DARKBLUE: Color = Color.darkblue;
export const PURPLE: Color = Color.purple;
export const GREEN: Color = Color.green;
export const BROWN: Color = Color.brown;
export const DARKGRAY: Color = Color.darkgray;
export const GRAY: Color = Color.gray;
export const WHITE: Color = Color.white;
export const RED: Color = Color.red;
export const ORANGE: Color = Color.orange;
export const YELLOW: Color = Color.yellow;
export const LIGHTGREEN: Color = Color.lightgreen;
export const LIGHTBLUE: Color = Color.lightblue;
export const BLUE: Color = Color.blue;
export const PINK: Color = Color.pink;
export const BEIGE: Color = Color.beige;

export const INDEX_BLACK: ColorIndex = ColorIndex.black;
export const INDEX_DARKBLUE: ColorIndex = ColorIndex.darkblue;
export const INDEX_PURPLE: ColorIndex = ColorIndex.purple;
export const INDEX_GREEN: ColorIndex = ColorIndex.green;
export const INDEX_BROWN: ColorIndex = ColorIndex.brown;
export const INDEX_DARKGRAY: ColorIndex = ColorIndex.darkgray;
export const INDEX_GRAY: ColorIndex = ColorIndex.gray;
export const INDEX_WHITE: ColorIndex = ColorIndex.white;
export const INDEX_RED: ColorIndex = ColorIndex.red;
export const INDEX_ORANGE: ColorIndex = ColorIndex.orange;
export const INDEX_YELLOW: ColorIndex = ColorIndex.yellow;
export const INDEX_LIGHTGREEN: ColorIndex = ColorIndex.lightgreen;
export const INDEX_LIGHTBLUE: ColorIndex = ColorIndex.lightblue;
export const INDEX_BLUE: ColorIndex = ColorIndex.blue;
export const INDEX_PINK: ColorIndex = ColorIndex.pink;
export const INDEX_BEIGE: ColorIndex = ColorIndex.beige;

export const NOROT: number = 0;
export const ROTCCW: number = 1;
export const ROT180: number = 2;
export const ROTCW: number = 3;
export const NOFLIP: number = 0;
export const FLIPH: number = 1;
export const FLIPV: number = 2;
export const FLIPVH: number = 3;
