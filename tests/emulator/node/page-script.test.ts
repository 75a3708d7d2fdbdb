import { test } from "uvu";
import * as assert from "uvu/assert";
import { API_NAMES } from "../../../emulator/node/loading/api-names.ts";
import { namesTakenBy } from "../../../emulator/node/loading/api-plugin.ts";
import { bundleCart } from "../../../emulator/node/loading/bundle-cart.ts";
import { locateGame } from "../../../emulator/node/loading/locate-game.ts";
import { pageScript } from "../../../emulator/node/publishing/page-script.ts";
import { scratch } from "../../helpers/scratch.ts";

const bundleOf = async (source: string) =>
  (await bundleCart(locateGame(scratch({ "cart.ts": source })), { minify: true })).bundle;

test("a page holds the parts of the API that its cart uses, and no others", async () => {
  const bundle = await bundleOf('import { Halo, TileGrid } from "gbmeta"; export const loop = () => TileGrid;');
  assert.equal(namesTakenBy(bundle.code), ["TileGrid"]);
  const script = Buffer.from(await pageScript(bundle)).toString();
  assert.equal([script.includes("A tile grid has"), script.includes("This sheet has no animation")], [true, false]);
});

for (const source of ['import * as api from "gbmeta";', 'const api = require("gbmeta");']) {
  test(`a cart that looks names up after ${source} gets them all`, async () => {
    const { code } = await bundleOf(`${source} export const loop = (name) => api[name];`);
    assert.equal(namesTakenBy(code), API_NAMES);
  });
}

test.run();
