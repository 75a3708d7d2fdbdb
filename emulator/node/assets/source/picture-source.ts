import { swapBytes } from "../../../../core/pixels/color.ts";
import type { Palette } from "../../../../core/pixels/palette.ts";
import { HALF_OPAQUE } from "../../../../core/pixels/pixel-conversion.ts";
import { NO_KEY } from "../../../../core/pixels/surface.ts";
import type { NamedAnimations } from "../../../../core/sprites/atlas.ts";
import { hex } from "../../../board/wording.ts";
import type { AssetContext } from "../asset-import.ts";
import { indexFrames } from "../palettes/indexed-frames.ts";
import { cutFrames, type FrameOptions, type Frames, warnOfAlpha } from "../pictures/frames.ts";
import type { Artwork } from "../pictures/rgba-image.ts";
import { GeneratedSource, type SourceLanguage, toPascalCase } from "./generated-source.ts";

const MAX_INDEXED_SIDE = 0xff;
const MODE_RGB565 = 0;
const MODE_INDEX = 1;
/** Any index above 15 says that there is no transparent one. */
const NO_TRANSPARENT_INDEX = 0xff;

export type ArrayTarget = "tft" | "display" | "index";

const PURPOSES: Record<ArrayTarget, string> = {
  tft: "byte-swapped RGB565, for gb.tft.sendBuffer",
  display: "RGB565, for an Image",
  index: "16 colours, two pixels a byte, for an Image",
};

export interface PictureSourceOptions extends FrameOptions {
  target: ArrayTarget;
  language: SourceLanguage;
  frameLoop: number;
  palette?: string;
}

/** A picture's frames, its animations if it has any, and its palette if one was chosen. */
export async function pictureSource(
  path: string,
  artwork: Artwork,
  options: PictureSourceOptions,
  context: AssetContext,
): Promise<GeneratedSource> {
  const { target, frameLoop, palette } = options;
  const source = new GeneratedSource(path, PURPOSES[target], options.language);
  if (target === "index") {
    const frames = await indexFrames(
      artwork,
      { ...options, palette: palette ?? "console", paletteFolder: "." },
      context,
    );
    addIndexed(source, frames, frameLoop);
    if (palette !== undefined) addPalette(source, frames.surface.palette);
  } else {
    const frames = keyedFrames(artwork, options, context);
    if (target === "tft") addForPanel(source, frames);
    else addForDisplay(source, frames, frameLoop);
  }
  if (artwork.animations && artwork.count > 1) addAnimations(source, artwork.animations);
  return source;
}

/** These arrays have a key, and no alpha. */
function keyedFrames(artwork: Artwork, options: FrameOptions, context: AssetContext): Frames {
  const { rgba } = artwork.image;
  warnOfAlpha(artwork.image, context);
  for (let at = 3; at < rgba.length; at += 4) rgba[at] = rgba[at] < HALF_OPAQUE ? 0 : 255;
  const frames = cutFrames(artwork, options);
  if (frames.surface.alpha) throw new Error("It uses every colour, which leaves none for its transparent pixels.");
  return frames;
}

function addForPanel(source: GeneratedSource, { surface: { width, height, pixels, key }, count }: Frames): void {
  source.constant("Width", width);
  source.constant("Height", height / count);
  source.constant("Frames", count);
  if (key !== NO_KEY) source.constant("Transparent", swapBytes(key));
  source.array("Data", { values: pixels.map(swapBytes), valuesPerRow: width });
}

function addForDisplay(
  source: GeneratedSource,
  { surface: { width, height, pixels, key }, count }: Frames,
  frameLoop: number,
): void {
  const header = {
    width,
    height: height / count,
    frames: count,
    "frame loop": frameLoop,
    "transparent colour (0 for none)": Math.max(key, 0),
    "colour mode": MODE_RGB565,
  };
  source.array("Data", { header, values: pixels, valuesPerRow: width });
}

function addIndexed(source: GeneratedSource, { surface, count }: Frames, frameLoop: number): void {
  const { width, pixels, stride, key } = surface;
  const height = surface.height / count;
  if (Math.max(width, height) > MAX_INDEXED_SIDE) {
    throw new Error(
      `An indexed frame has up to ${MAX_INDEXED_SIDE} pixels a side, not ${width}x${height}. Use --frame.`,
    );
  }
  const header = {
    width,
    height,
    "frames, low byte": count & 0xff,
    "frames, high byte": count >> 8,
    "frame loop": frameLoop,
    "transparent index (above 15 for none)": key === NO_KEY ? NO_TRANSPARENT_INDEX : key,
    "colour mode": MODE_INDEX,
  };
  source.array("Data", { header, values: pixels, valuesPerRow: stride / 2 });
}

/** For `setPalette`. Declaring the library's `Color` lets the file come before its header or after. */
export function addPalette(source: GeneratedSource, palette: Palette): void {
  const values = Uint16Array.from(palette);
  if (source.language === "ts") {
    source.array("Palette", { values });
    return;
  }
  const colors = Array.from(values, (color) => `  Gamebuino_Meta::Color(${hex(color, 4)}),\n`).join("");
  source.add("namespace Gamebuino_Meta { enum class Color : uint16_t; }");
  source.add(`const Gamebuino_Meta::Color ${source.name}Palette[] = {\n${colors}};`, values.byteLength);
}

/** In TypeScript, as a `SpriteSheet` takes them. In C++, each has its frames, their times, and whether it loops. */
function addAnimations(source: GeneratedSource, animations: NamedAnimations): void {
  const entries = Object.entries(animations);
  if (source.language === "ts") {
    const lines = entries.map(([name, steps]) => `  [${JSON.stringify(name)}]: ${JSON.stringify(steps)},\n`);
    source.add(
      `export const ${source.name}Animations = {\n${lines.join("").replace(/^ {2}\[("(?!__)\w+")\]/gm, "  $1")}};`,
    );
    return;
  }
  const taken = new Set<string>();
  for (const [place, [tag, { frames, frameMs, loop }]] of entries.entries()) {
    const words = toPascalCase(tag);
    const name = words === "" || taken.has(words) ? `${words}_${place + 1}` : words;
    taken.add(name);
    source.constant(`${name}Length`, frames.length);
    source.add(`const bool ${source.name}${name}Loops = ${loop};`);
    source.add(`const uint16_t ${source.name}${name}Frames[] = {${frames.join(", ")}};`, frames.length * 2);
    source.add(`const uint32_t ${source.name}${name}Ms[] = {${[frameMs].flat().join(", ")}};`, frames.length * 4);
  }
}
