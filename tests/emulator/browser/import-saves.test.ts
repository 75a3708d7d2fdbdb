import { zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { importSaves } from "../../../emulator/browser/saves/import-saves.ts";
import { zipArchive } from "../../../emulator/formats/zip-archive.ts";
import { consoleSave } from "../../helpers/chores.ts";

const [OWN, OTHER, SETTINGS] = ["Pong", "Snake", "GBMS"].map((folder) => consoleSave(folder, 1));
const TEXT = Buffer.from("some data");
const PONG = { folder: "Pong", paths: ["Pong/slots/1.dat"], image: Buffer.from("\0world.dat\0") };
const CARD = { folder: "", paths: ["loader/SAVE.SAV", "Pong/Pong.bin", "Snake/a.bin", "Snakes/b.bin"] };

for (const [what, target, name, bytes, expected] of [
  ["a save under any name", PONG, "backup.sav", OWN, "Pong/SAVE.SAV"],
  ["the settings under any name", PONG, "SAVE.SAV", SETTINGS, "SETTINGS.SAV"],
  ["a second download of a file on the card", PONG, "1 (2).dat", TEXT, "Pong/slots/1.dat"],
  ["a file that the game names", PONG, "WORLD.DAT", TEXT, "Pong/WORLD.DAT"],
  ["a save, on a whole card", CARD, "SAVE.SAV", OWN, "Pong/SAVE.SAV"],
  ["an exported zip", PONG, "a.zip", zipSync({ "Pong/SAVE.SAV": OWN, "top.txt": TEXT }), "Pong/SAVE.SAV,top.txt"],
  [
    "a zip of a save folder",
    PONG,
    "a.zip",
    zipSync({ "saves/Pong/SAVE.SAV": OWN, "saves/.gbmeta-saves.json": TEXT }),
    "Pong/SAVE.SAV",
  ],
  ["a zip of a card", PONG, "a.zip", zipSync({ "Pong/SAVE.SAV": OWN, "Snake/SAVE.SAV": OTHER }), "Pong/SAVE.SAV"],
  ["a zip with the save in another folder", PONG, "a.zip", zipSync({ "PNG/SAVE.SAV": OWN }), "Pong/SAVE.SAV"],
  ["an empty file", PONG, "SAVE.SAV", new Uint8Array(), /SAVE.SAV is empty/],
  ["a picture", PONG, "shot.png", Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1"), /shot.png is not a save/],
  ["half a save", PONG, "SAVE.SAV", OWN.subarray(0, 100), /not a whole save: it ends after 100 bytes/],
  ["another game's save", PONG, "SAVE.SAV", OTHER, /another game, whose folder starts with "Snak"/],
  [
    "another game's zip",
    PONG,
    "a.zip",
    zipSync({ "Snake/SAVE.SAV": OTHER, "SETTINGS.SAV": SETTINGS }),
    /no saves of this game.*"Snak"/,
  ],
  ["another game's save in this one's folder", PONG, "a.zip", zipSync({ "Pong/SAVE.SAV": OTHER }), /cannot be used/],
  ["a save that two games on a card could own", CARD, "SAVE.SAV", OTHER, /could belong in Snake or Snakes/],
] as const) {
  test(`${what} is ${typeof expected === "string" ? "put where the game reads it" : "refused"}`, async () => {
    const imported = importSaves(new File([bytes], name), { ...target, archive: zipArchive });
    if (typeof expected === "string") assert.is([...(await imported).keys()].join(), expected);
    else assert.match(await imported.catch(String), expected);
  });
}

test.run();
