import { existsSync } from "node:fs";
import { writeAtomically } from "../../emulator/node/files/atomic-file.ts";
import { bundleCart } from "../../emulator/node/loading/bundle-cart.ts";
import { prebuiltCartPath } from "../../emulator/node/loading/load-bundle.ts";
import { BUNDLED_CARTS, bundledCart } from "../../emulator/node/loading/locate-game.ts";

/** Prebuilds the bundled carts, so that running one loads neither esbuild nor sharp. */
export async function buildCarts(): Promise<void> {
  await Promise.all(
    BUNDLED_CARTS.filter((name) => existsSync(bundledCart(name).path)).map(async (name) => {
      const { bundle } = await bundleCart(bundledCart(name), { minify: true });
      writeAtomically(prebuiltCartPath(name), JSON.stringify({ ...bundle, entry: name, sourceMap: undefined }));
    }),
  );
}
