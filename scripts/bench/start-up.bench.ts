// Whole commands from a cold process, beside Node doing nothing. They take turns, so that noise hits them alike.
import { execFileSync } from "node:child_process";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { median, printFigure, printHeading } from "./report.ts";

const ROUNDS = 21;
/** Each command, and how many times `node -e 0` it may take. */
const COMMANDS: [command: string, limit?: number][] = [
  ["--help", 1.5],
  ["run shading --frames 100 --json", 3],
  ["run carts/shading --frames 100 --json"],
  ["run carts/tilemap --frames 100 --json"],
];

export function bench(): void {
  printHeading("Start-up");
  const lines = [["-e", "0"], ...COMMANDS.map(([command]) => [distPath("cli.js"), ...command.split(" ")])];
  const rounds = Array.from({ length: ROUNDS }, () => lines.map(timeNode));
  const [baseline, ...times] = lines.map((_, index) => median(rounds.map((round) => round[index])));
  COMMANDS.forEach(([command, limit], index) => {
    const target = limit && 1 / limit;
    printFigure({
      name: `gbmeta ${command}`,
      value: times[index],
      unit: "ms",
      baseline,
      baselineName: "node -e 0",
      target,
    });
  });
}

function timeNode(args: string[]): number {
  const startMs = performance.now();
  execFileSync(process.execPath, args, { cwd: PACKAGE_ROOT, stdio: "ignore" });
  return performance.now() - startMs;
}
