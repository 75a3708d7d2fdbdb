import { existsSync } from "node:fs";
import type { Gallery } from "../../emulator/browser/studio/studio-game.ts";
import { loadBundle, prebuiltCartPath } from "../../emulator/node/loading/load-bundle.ts";
import { BUNDLED_CARTS, bundledCart } from "../../emulator/node/loading/locate-game.ts";
import { encodeFramePng } from "../../emulator/node/png.ts";
import { openGame } from "../../emulator/playback/open-game.ts";

const THUMBNAIL_FRAME = 50;

const ABOUT: Record<string, string> = {
  shading: "A ball on a floor under a halo of 32 light levels, drawn slice by slice.",
  tiling: "A ball on a floor of tiles, at the panel's full size and colour.",
  tilemap: "A Tiled map with a camera that follows you.",
  raster: "Effects that change from one row to the next.",
  led: "The LED effect.",
  hello: "The cart that gbmeta new starts you with.",
};

/** The bundled carts, each with a picture of itself at play. */
export async function describeCarts(): Promise<Gallery> {
  const gallery: Gallery = {};
  for (const name of BUNDLED_CARTS.filter((name) => existsSync(prebuiltCartPath(name)))) {
    const bundle = await loadBundle(bundledCart(name));
    const machine = (await openGame(bundle)).start();
    while (machine.frame < THUMBNAIL_FRAME) machine.step(0);
    const png = await encodeFramePng(machine.readScreen());
    gallery[name] = { about: ABOUT[name], thumbnail: `data:image/png;base64,${png.toString("base64")}`, bundle };
  }
  return gallery;
}
