/** Rebuilds the committed images in tests/firmware. Needs Debian's gcc-arm-none-eabi. */
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../emulator/node/installation/package-paths.ts";

const FOLDER = join(PACKAGE_ROOT, "tests", "firmware");
const DEMO = ["board.c", "card.c", "main.c", "panel.c", "startup.c"];
const DICE = ["board.c", "dice.c", "panel.c", "startup.c"];
const BUILDS = {
  "demo.bin": ["-Os", ...DEMO],
  "demo-O2.bin": ["-O2", ...DEMO],
  "dice.bin": ["-Os", ...DICE],
  "dice-O2.bin": ["-O2", ...DICE],
  "dice-seeded.bin": ["-Os", "-DTESTING", ...DICE],
  "dice-seeded-O2.bin": ["-O2", "-DTESTING", ...DICE],
};
const TARGET = ["-mcpu=cortex-m0plus", "-mthumb", "-ffreestanding", "-nostdlib", "-T", "demo.ld"];
const WARNINGS = ["-Wall", "-Wextra", "-Werror"];

function run(tool: string, args: string[]): void {
  execFileSync(`arm-none-eabi-${tool}`, args, { cwd: FOLDER, stdio: "inherit" });
}

for (const [image, inputs] of Object.entries(BUILDS)) {
  run("gcc", [...TARGET, ...WARNINGS, ...inputs, "-o", "demo.elf"]);
  run("objcopy", ["-O", "binary", "demo.elf", image]);
  chmodSync(join(FOLDER, image), 0o644);
  rmSync(join(FOLDER, "demo.elf"));
}
