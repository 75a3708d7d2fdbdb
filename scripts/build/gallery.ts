import type { Gallery } from "../../emulator/browser/studio/games/studio-game.ts";
import { loadBundle } from "../../emulator/node/loading/load-bundle.ts";
import { BUNDLED_CARTS, bundledCart } from "../../emulator/node/loading/locate-game.ts";
import { encodeFramePng } from "../../emulator/node/pictures/png.ts";
import { openGame } from "../../emulator/playback/open-game.ts";

const THUMBNAIL_FRAME = 50;

const ABOUT: Record<string, string> = {
  shading: "A floor under a halo of 32 light levels. The D-pad rolls the ball.",
  tiling: "A floor in full colour at full size, drawn in slices. The D-pad rolls the ball.",
  tilemap: "Foxfire: cross three worlds, dodge the ghosts and light the beacon. A starts.",
  raster: "A reef in full colour, with a see-through jellyfish. The D-pad nudges it.",
  led: "A harbour at sunset on a wall of LEDs. A switches the effect.",
  pond: "A frog at dusk, in a palette of its own. A jumps for the fireflies.",
  hello: "The cart that gbmeta new starts you with. The D-pad flies the saucer.",
};

/** The bundled carts, each with a picture of itself at play. */
export async function describeCarts(): Promise<Gallery> {
  const gallery: Gallery = {};
  for (const name of BUNDLED_CARTS) {
    const bundle = await loadBundle(bundledCart(name));
    const machine = (await openGame(bundle)).start();
    while (machine.frame < THUMBNAIL_FRAME) machine.step(0);
    const png = await encodeFramePng(machine.readScreen());
    gallery[name] = { about: ABOUT[name], thumbnail: `data:image/png;base64,${png.toString("base64")}`, bundle };
  }
  return gallery;
}
