import { resolve } from "node:path";
import type { Rgb565 } from "../../../../core/pixels/color.ts";
import { DEFAULT_PALETTE, PALETTE_SIZE, PaletteMatcher } from "../../../../core/pixels/palette.ts";
import { HALF_OPAQUE } from "../../../../core/pixels/pixel-conversion.ts";
import { PixelFormat, Surface } from "../../../../core/pixels/surface.ts";
import { counted } from "../../../board/wording.ts";
import type { AssetContext } from "../asset-import.ts";
import { kindOf } from "../asset-kinds.ts";
import { arrangeFrames, type FrameOptions, type Frames, warnOfAlpha } from "../pictures/frames.ts";
import { readArtwork } from "../pictures/read-image.ts";
import { type Artwork, colorAt, type RgbaImage } from "../pictures/rgba-image.ts";
import { ownPalette } from "./own-palette.ts";
import { fillPalette, readPalette } from "./read-palette.ts";

export interface PaletteOptions extends FrameOptions {
  /** `own`, `console`, or the path of a palette or of another picture. */
  palette: string;
  /** Where that path starts. */
  paletteFolder: string;
}

/** Turns a picture into frames of fixed indices, and uses it up. Their surface has the palette. */
export async function indexFrames(artwork: Artwork, options: PaletteOptions, context: AssetContext): Promise<Frames> {
  const { image, count } = arrangeFrames(artwork, options);
  const choice = options.palette.trim().toLowerCase();
  const colors =
    choice === "own"
      ? await ownPalette(image)
      : choice === "console"
        ? DEFAULT_PALETTE
        : await borrow(options, context);
  const { surface, lost } = toIndices(image, colors);
  warnOfAlpha(image, context);
  if (lost.size > 0) {
    const cause =
      choice === "own"
        ? `It has more colours than the ${colors.length} that fit`
        : `It has colours that ${choice === "console" ? "the console's palette" : options.palette} lacks`;
    const remedy = choice === "own" ? "Draw it with fewer" : 'The palette "own" keeps up to 16';
    context.warn(`${cause}: ${counted(lost.size, "colour")} lost, each to the nearest. ${remedy}.`);
  }
  return { surface, count };
}

async function borrow({ palette, paletteFolder }: PaletteOptions, { sources }: AssetContext): Promise<Rgb565[]> {
  if (!/[./\\]/.test(palette)) {
    throw new Error(`A palette is "own", "console", or the path of a .gpl, a .hex or a picture, not "${palette}".`);
  }
  const path = resolve(paletteFolder, palette.trim());
  sources.add(path);
  const kind = kindOf(path);
  if (kind !== "picture" && kind !== "sprite") return readPalette(path);
  return ownPalette((await readArtwork(path, { indices: true })).image);
}

/** A pixel keeps the index that its file gave it if that entry has its colour, since two entries may share one. */
function toIndices(image: RgbaImage, colors: readonly Rgb565[]): { surface: Surface; lost: Set<Rgb565> } {
  const { width, height, rgba, indices } = image;
  const surface = new Surface(PixelFormat.indexed4, width, height);
  surface.palette = fillPalette(colors);
  const matcher = new PaletteMatcher();
  // No pixel may take a spare entry.
  matcher.use(Array.from(surface.palette, (_, index) => colors[index] ?? colors[0]));
  const lost = new Set<Rgb565>();
  const used = new Uint8Array(PALETTE_SIZE);
  const offsetOf = (pixel: number): number => pixel + Math.floor(pixel / width) * (surface.stride - width);
  let hole: number | undefined;
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (rgba[pixel * 4 + 3] < HALF_OPAQUE) {
      hole ??= pixel;
      continue;
    }
    const color = colorAt(rgba, pixel);
    const index = indices && colors[indices[pixel]] === color ? indices[pixel] : matcher.match(color);
    if (colors[index] !== color) lost.add(color);
    used[index] = 1;
    surface.write(offsetOf(pixel), index);
  }
  if (hole === undefined) return { surface, lost };
  surface.key = chooseKey(fillPalette(colors), used, indices?.[hole]);
  for (let pixel = hole; pixel < width * height; pixel++) {
    if (rgba[pixel * 4 + 3] < HALF_OPAQUE) surface.write(offsetOf(pixel), surface.key);
  }
  return { surface, lost };
}

/** An unused index: the file's own or else the highest, and if possible one whose colour no visible pixel shares. */
function chooseKey(palette: Rgb565[], used: Uint8Array, own: number = -1): number {
  const free = [own, ...[...palette.keys()].reverse()].filter((index) => used[index] === 0);
  if (free.length === 0) throw new Error("It uses all 16 colours, which leaves no index for its transparent pixels.");
  return free.find((index) => palette.every((color, other) => !used[other] || color !== palette[index])) ?? free[0];
}
