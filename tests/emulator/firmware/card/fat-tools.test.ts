// The volume is checked by programs that share no code with it: fsck.fat and mtools.
import { execFileSync } from "node:child_process";
import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buttonMask } from "../../../../emulator/board/buttons.ts";
import { SdCard } from "../../../../emulator/firmware/card/sd-card.ts";
import { FirmwareMachine } from "../../../../emulator/firmware/firmware-machine.ts";
import { PACKAGE_ROOT } from "../../../../emulator/node/installation/package-paths.ts";
import { readFirmware } from "../../../../emulator/node/loading/read-firmware.ts";
import { findProgram } from "../../../../scripts/find-program.ts";
import { asText, cardFiles, mount, readSector, writeSector } from "../../../helpers/card.ts";
import { testWith } from "../../../helpers/programs.ts";
import { scratch } from "../../../helpers/scratch.ts";

const testWithTools = testWith("fsck.fat", "mcopy");
const counting = (length: number) => Array.from({ length }, (_, index) => index).join();

const FILES = {
  "loader.bin": "loader",
  "Pong/SAVE.SAV": "save",
  "Pong/TITLESCREEN.BMP": counting(20_000),
  "Pong/TITLES~1.BMP": "takes the first short name",
  "Pong/exactly13.chr": "x".repeat(32_768),
  "Pong/empty": "",
  "Pong/.hidden": "dot first",
  "Pong/a b+c.d.e": "odd characters",
  "Jeu d'été/niveaux/très long nom de fichier, sur trois entrées.txt": "accents",
  ...Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`Many/same start ${index}.txt`, `${index}`])),
};

/** The used part of the card's partition, in a sparse file that outside programs can work on. */
function exportVolume(card: SdCard) {
  const { start, sectors, cluster } = mount(card);
  const before = Array.from({ length: cluster(50) - start }, (_, index) => readSector(card, start + index));
  const folder = scratch();
  const image = join(folder, "card.img");
  writeFileSync(image, Buffer.concat(before));
  truncateSync(image, sectors * 512);
  const env = { ...process.env, LC_ALL: "C.UTF-8", MTOOLS_SKIP_CHECK: "1" };
  const run = (tool: string, args: string[], input?: string) =>
    execFileSync(findProgram(tool) ?? tool, args, { cwd: folder, env, input, encoding: "utf8" });
  return {
    check: () => run("fsck.fat", ["-n", "card.img"]),
    mtool: (tool: string, ...args: string[]) => run(tool, ["-i", "card.img", ...args]),
    put: (path: string, text: string) => run("mcopy", ["-i", "card.img", "-o", "-", `::${path}`], text),
    /** Sends the card every sector that the programs changed, as a game would have. */
    writeBack() {
      const file = openSync(image, "r");
      for (const [index, old] of before.entries()) {
        const sector = Buffer.alloc(512);
        readSync(file, sector, 0, 512, index * 512);
        if (!sector.equals(old)) writeSector(card, start + index, sector);
      }
      closeSync(file);
      card.endFrame(true);
    },
  };
}

testWithTools("fsck.fat accepts an empty card", () => {
  assert.match(exportVolume(new SdCard(new Map())).check(), / 0 files, 0\/\d{5} clusters/);
});

testWithTools("fsck.fat accepts a full card, and mtools reads every file back", () => {
  const volume = exportVolume(new SdCard(cardFiles(FILES)));
  assert.is(volume.check().trim().split("\n").length, 2);
  const out = scratch();
  volume.mtool("mcopy", "-s", "::", out);
  const paths = readdirSync(out, { recursive: true, encoding: "utf8" });
  const files = paths.filter((path) => statSync(join(out, path)).isFile());
  assert.equal(Object.fromEntries(files.map((path) => [path, readFileSync(join(out, path), "utf8")])), FILES);
});

testWithTools("what mtools writes, renames and deletes comes back as files", () => {
  const card = new SdCard(cardFiles(FILES));
  const volume = exportVolume(card);
  volume.put("Pong/SAVE.SAV", "SAVE");
  volume.mtool("mdel", "::Many/same start 3.txt");
  volume.mtool("mmd", "::Pong/Recorded games");
  // This one starts in the gap that the deleted file left.
  volume.put("Pong/Recorded games/A long recording.gmv", counting(15_000));
  volume.put("lower.txt", "a short name in lower case");
  volume.mtool("mren", "::loader.bin", "::OLD.BIN");
  volume.mtool("mdeltree", "::Jeu d'été");
  volume.writeBack();
  assert.equal(asText(card.readChanges()), {
    "Pong/SAVE.SAV": "SAVE",
    "Many/same start 3.txt": null,
    "Pong/Recorded games/A long recording.gmv": counting(15_000),
    "lower.txt": "a short name in lower case",
    "loader.bin": null,
    "OLD.BIN": "loader",
    "Jeu d'été/niveaux/très long nom de fichier, sur trois entrées.txt": null,
    "Jeu d'été/": null,
    "Jeu d'été/niveaux/": null,
  });
  assert.is(exportVolume(card).check().trim().split("\n").length, 2);
});

testWithTools("fsck.fat accepts the card after a game has written to it, and mtools reads the save", () => {
  const machine = new FirmwareMachine(readFirmware(join(PACKAGE_ROOT, "tests", "firmware", "demo.bin")), {
    card: cardFiles(FILES),
  });
  const { card } = machine.console;
  machine.step(buttonMask("a"));
  const volume = exportVolume(card);
  assert.is(volume.check().trim().split("\n").length, 2);
  assert.is(volume.mtool("mtype", "::DEMO/COUNT.TXT"), "001");
});

test.run();
