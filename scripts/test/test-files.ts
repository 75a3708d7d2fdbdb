import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Tally } from "./run-suites.ts";

const FILE_TIME_LIMIT_MS = 300_000;

export interface FileResult extends Tally {
  output: string;
  seconds: number;
}

export function findTestFiles(paths: string[]): string[] {
  return paths.flatMap((path) => {
    if (!statSync(path).isDirectory()) return [path];
    const names = readdirSync(path, { recursive: true, encoding: "utf8" });
    return names
      .filter((name) => name.endsWith(".test.ts"))
      .map((name) => join(path, name))
      .sort();
  });
}

/** Runs one file in a process of its own. Ending without a tally, or with an error, counts as a failure. */
export async function runTestFile(file: string): Promise<FileResult> {
  const startMs = performance.now();
  const runner = fileURLToPath(new URL("run-suites.ts", import.meta.url));
  const child = fork(runner, [file], { stdio: ["ignore", "pipe", "pipe", "ipc"], timeout: FILE_TIME_LIMIT_MS });
  let output = "";
  let tally: Tally | undefined;
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => (output += chunk));
  child.on("message", (message: Tally) => (tally = message));
  const [status, signal] = await once(child, "close");
  const result = { passed: 0, failed: 0, skipped: 0, ...tally, seconds: (performance.now() - startMs) / 1000 };
  if (tally && status === 0) return { ...result, output };
  return { ...result, failed: result.failed + 1, output: `${output}\nThe file ended early (${signal ?? status}).` };
}
