/** Rebuilds the committed images and ELF files in tests/firmware. Needs Debian's gcc-arm-none-eabi. */
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../emulator/node/installation/package-paths.ts";

const FOLDER = join(PACKAGE_ROOT, "tests", "firmware");
const DEMO = ["board.c", "card.c", "main.c", "panel.c", "startup.c"];
const DICE = ["board.c", "dice.c", "panel.c", "startup.c"];
const CHORES = ["board.c", "chores.c", "panel.c", "startup.c"];
const TITLE = ["-Os", "board.c", "panel.c", "startup.c", "title.c"];
const BUGS = ["board.c", "bugs.cpp", "panel.c", "startup.c", "libraries/runtime.c", "libraries/memcpy.s"];
const COINS = ["-Os", '-DFILE_NAME="SAVE    SAV"', "board.c", "card.c", "coins.cpp", "panel.c", "startup.c"];
const BUILDS = {
  "demo.bin": ["-Os", ...DEMO],
  "demo-O2.bin": ["-O2", ...DEMO],
  "dice.bin": ["-Os", "-DSTART_UP_MS=0", ...DICE],
  "dice-O2.bin": ["-O2", "-DSTART_UP_MS=500", ...DICE],
  "chores.bin": ["-Os", ...CHORES],
  "chores-O2.bin": ["-O2", ...CHORES],
  "title-rests.bin": TITLE,
  "title-freezes.bin": ["-DWITH_LOOP", ...TITLE],
  "coins.elf": COINS,
  "coins-silent.elf": ["-DSILENT", ...COINS],
  "coins-slow.elf": ["-DSLOW", ...COINS],
  "coins-splash.elf": ["-DWITH_SPLASH", ...COINS],
  "puzzles.elf": ["-Os", "board.c", "panel.c", "puzzles.c", "startup.c"],
  "bugs.elf": ["-Os", "-gdwarf-5", ...BUGS],
  "bugs-O2.elf": ["-O2", "-gdwarf-2", ...BUGS],
  "bugs-O0.elf": ["-O0", "-gdwarf-4", "-gz", ...BUGS],
};
const TARGET = ["-mcpu=cortex-m0plus", "-mthumb", "-ffreestanding", "-nostdlib", "-T", "demo.ld"];
/** Switches that would call helpers in libgcc, which is not linked, become comparisons. */
const CPP = ["-fno-exceptions", "-fno-rtti", "-fno-jump-tables"];
/** With paths that are the same on every machine. */
const SYMBOLS = ["-g", "-ffile-prefix-map=/usr=toolchain", `-ffile-prefix-map=${FOLDER}=.`];
const WARNINGS = ["-Wall", "-Wextra", "-Werror"];

function run(tool: string, args: string[]): void {
  execFileSync(`arm-none-eabi-${tool}`, args, { cwd: FOLDER, stdio: "inherit" });
}

for (const [output, inputs] of Object.entries(BUILDS)) {
  const options = [...TARGET, ...WARNINGS, ...inputs.filter((input) => input.startsWith("-"))];
  const scratch = mkdtempSync(join(tmpdir(), "gbmeta-firmware-"));
  const objects = inputs
    .filter((input) => !input.startsWith("-"))
    .map((source, index) => {
      const object = join(scratch, `${index}.o`);
      const symbols = output.endsWith(".elf") && !source.endsWith(".s") ? SYMBOLS : ["-g0"];
      run("gcc", [...options, ...symbols, ...(source.endsWith(".cpp") ? CPP : []), "-c", source, "-o", object]);
      return object;
    });
  const linked = join(scratch, "linked.elf");
  // Without page alignment, an ELF file is not padded to 16 KiB in front.
  run("gcc", [...options, "-Wl,--nmagic", ...objects, "-o", linked]);
  if (output.endsWith(".elf")) copyFileSync(linked, join(FOLDER, output));
  else run("objcopy", ["-O", "binary", linked, output]);
  chmodSync(join(FOLDER, output), 0o644);
  rmSync(scratch, { recursive: true });
}
