import { spawnSync } from "node:child_process";
import { distPath } from "../../../emulator/node/installation/package-paths.ts";

export interface TimedRun {
  ms: number;
  output: string;
  failure: string | undefined;
}

/** Times a whole `gbmeta` command, from a cold process. */
export function runGbmeta(command: string[], nodeOptions: string[] = []): TimedRun {
  return runNode([...nodeOptions, distPath("cli.js"), ...command]);
}

export function runNode(args: string[]): TimedRun {
  const startMs = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 28 });
  const failure = status === 0 ? undefined : (/^error: .*/m.exec(stderr)?.[0] ?? "the run failed");
  return { ms: performance.now() - startMs, output: stdout, failure };
}
