import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadGame } from "../../../emulator/node/index.ts";
import { readFirmware } from "../../../emulator/node/loading/read-firmware.ts";
import { readCardFolders } from "../../../emulator/node/saves/card-folders.ts";
import { elfBytes } from "../../helpers/bugs.ts";
import { dotImage } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

const large = (fill: number) => new Uint8Array(2 << 20).fill(fill);
const files = (fill: number) => ({ "game.elf": elfBytes(), "a.dat": large(fill), "b.dat": Uint8Array.of(7, 8, 9) });
/** A file that was written just now is always read again. */
const settle = () => setTimeout(50);

const CARDS = {
  "a game's folder": (folder: string) => readFirmware(folder).files,
  "a zip": (folder: string) => readFirmware(join(folder, ".zip/game.zip")).files,
  "an sd folder": (folder: string) => readCardFolders({ sd: folder }),
};

function write(folder: string, fill: number) {
  for (const [name, bytes] of Object.entries(files(fill))) writeFileSync(join(folder, name), bytes);
  mkdirSync(join(folder, ".zip"), { recursive: true });
  writeFileSync(join(folder, ".zip/game.zip"), zipSync(files(fill), { level: 0 }));
}

for (const [kind, read] of Object.entries(CARDS)) {
  test(`the large files of ${kind} are held once for every reader and thread, until they change`, async () => {
    const folder = scratch();
    write(folder, 1);
    await settle();
    const first = read(folder);
    assert.equal([...first.get("b.dat")], [7, 8, 9]);
    assert.is(Buffer.compare(first.get("a.dat"), large(1)), 0);
    assert.is(read(folder).get("a.dat").buffer, first.get("a.dat").buffer);

    write(folder, 2);
    assert.equal([read(folder).get("a.dat")[5], first.get("a.dat")[5]], [2, 1]);

    const posted = structuredClone(first);
    first.get("a.dat")[0] = 99;
    assert.is(posted.get("a.dat")[0], 99);
  });
}

test("loadGame sees each change to an asset, however soon it comes, and no machine sees another's", async () => {
  const folder = scratch({
    "cart.ts": `import dot from "./dot.png";
export function loop(gb) {
  gb.display.drawImage(0, 0, dot);
  dot.fill(8);
}`,
  });
  for (const x of [1, 2, 3]) {
    await dotImage(x).toFile(join(folder, "dot.png"));
    for (let load = 0; load < 3; load++) {
      const game = await loadGame(join(folder, "cart.ts"));
      assert.is(game.run(1).pixels.indexOf(0xffff) % 160, 2 * x);
      await settle();
    }
  }
});

test.run();
