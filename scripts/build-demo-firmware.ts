/** Rebuilds the committed images in tests/firmware. Needs Debian's gcc-arm-none-eabi. */
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../emulator/node/package-paths.ts";

const FOLDER = join(PACKAGE_ROOT, "tests", "firmware");
const BUILDS = { "demo.bin": "-Os", "demo-O2.bin": "-O2" };
const TARGET = ["-mcpu=cortex-m0plus", "-mthumb", "-ffreestanding", "-nostdlib", "-T", "demo.ld"];
const WARNINGS = ["-Wall", "-Wextra", "-Werror"];

function run(tool: string, args: string[]): void {
  execFileSync(`arm-none-eabi-${tool}`, args, { cwd: FOLDER, stdio: "inherit" });
}

const sources = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".c"))
  .sort();
for (const [image, optimization] of Object.entries(BUILDS)) {
  run("gcc", [...TARGET, ...WARNINGS, optimization, ...sources, "-o", "demo.elf"]);
  run("objcopy", ["-O", "binary", "demo.elf", image]);
  chmodSync(join(FOLDER, image), 0o644);
  rmSync(join(FOLDER, "demo.elf"));
}
