import type { AssetExports, AssetImport } from "../asset-import.ts";
import { attributesOf } from "../asset-import.ts";
import { paletteCode } from "../palettes/palette-code.ts";
import { cutFrames, type FrameOptions } from "./frames.ts";
import { readArtwork } from "./read-image.ts";
import type { Artwork } from "./rgba-image.ts";

interface PictureOptions extends FrameOptions {
  frameLoop?: string;
  palette?: string;
}

/** A PNG or BMP: an `Image`, and its palette if it has fixed indices. Or else a font. */
export async function importImage(asset: AssetImport): Promise<AssetExports> {
  if (asset.attributes.font) return (await import("../fonts/import-font.ts")).importGridFont(asset);
  const options = attributesOf(asset, "A picture", ["frame", "frameLoop", "transparent", "palette", "font"]);
  const artwork = await readArtwork(asset.path, { indices: options.palette !== undefined });
  const { image, ...palette } = await imageCode(asset, artwork, options);
  return { default: image, ...palette };
}

/** An Aseprite file or a GIF: a `SpriteSheet` with its animations, and the same frames as an `Image`. */
export async function importSprite(asset: AssetImport): Promise<AssetExports> {
  const options = attributesOf(asset, "A sprite", ["frame", "frameLoop", "transparent", "palette"]);
  const artwork = await readArtwork(asset.path, { indices: options.palette !== undefined });
  const exports = await imageCode(asset, artwork, options);
  const layout = JSON.stringify({ animations: options.frame ? undefined : artwork.animations });
  return {
    ...exports,
    default: `/* @__PURE__ */ new gbmeta.SpriteSheet(${exports.image}, ${layout})`,
    slices: JSON.stringify(artwork.slices ?? []),
  };
}

async function imageCode(
  asset: AssetImport,
  artwork: Artwork,
  { frameLoop = "0", palette, ...options }: PictureOptions,
): Promise<{ image: string; palette?: string }> {
  if (!/^\s*\d{1,3}\s*$/.test(frameLoop)) throw new Error(`frameLoop is a number of frames, not "${frameLoop}".`);
  const { code, importerFolder } = asset;
  const { surface, count } =
    palette === undefined
      ? cutFrames(artwork, options)
      : await (await import("../palettes/indexed-frames.ts")).indexFrames(
          artwork,
          { ...options, palette, paletteFolder: importerFolder },
          asset,
        );
  const image = code.constant(`gbmeta.Image.fromSurface(${code.surface(surface)}, ${count}, ${Number(frameLoop)})`);
  return palette === undefined ? { image } : { image, palette: paletteCode(surface.palette) };
}
