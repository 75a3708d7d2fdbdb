import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";
import { join } from "node:path";
import type { Tally } from "./run-suites.ts";

const FILE_TIME_LIMIT_MS = 300_000;
/** A browser's game plays in real time, so it has more frames to compute the longer it waits for a core. */
const BEHIND_BROWSERS = 6;
const { PRIORITY_LOW } = constants.priority;
const BROWSER_FOLDER = join("emulator", "browser");
/** From slow to slowest. The rest take under a second each. */
const SLOW_FOLDERS = [
  "firmware",
  "snapshot",
  join("emulator", "node"),
  BROWSER_FOLDER,
  join(BROWSER_FOLDER, "engines"),
];

/**
 * Tests start some 500 processes, on cores that are all busy. More compiler threads would only take turns, and reading
 * extra certificates, of no use without a network, triples Node's start.
 */
const ENVIRONMENT = {
  ...process.env,
  NODE_OPTIONS: `--v8-pool-size=1 ${process.env.NODE_OPTIONS ?? ""}`,
  NODE_EXTRA_CA_CERTS: undefined,
};

export interface FileResult extends Tally {
  output: string;
  seconds: number;
}

/** The slowest come first, so that no core is left idle while the last of them ends. */
export function findTestFiles(paths: string[]): string[] {
  const files = paths.flatMap((path) => {
    if (!statSync(path).isDirectory()) return [path];
    const names = readdirSync(path, { recursive: true, encoding: "utf8" });
    return names
      .filter((name) => name.endsWith(".test.ts"))
      .map((name) => join(path, name))
      .sort();
  });
  const slowness = (file: string): number => SLOW_FOLDERS.findLastIndex((folder) => file.includes(folder));
  return files.sort((one, other) => slowness(other) - slowness(one));
}

export function usesBrowser(file: string): boolean {
  return file.includes(BROWSER_FOLDER);
}

/** Runs one file in a process of its own. Ending without a tally, or with an error, counts as a failure. */
export async function runTestFile(runner: string, file: string, script: string): Promise<FileResult> {
  const startMs = performance.now();
  const child = fork(runner, [file, script], {
    execArgv: ["--enable-source-maps"],
    env: ENVIRONMENT,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    timeout: FILE_TIME_LIMIT_MS,
  });
  if (child.pid && !usesBrowser(file)) setPriority(child.pid, Math.min(getPriority() + BEHIND_BROWSERS, PRIORITY_LOW));
  let output = "";
  let tally: Tally | undefined;
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => (output += chunk));
  child.on("message", (message: Tally) => (tally = message));
  const [status, signal] = await once(child, "close");
  const result = { passed: 0, failed: 0, skipped: 0, ...tally, seconds: (performance.now() - startMs) / 1000 };
  if (tally && status === 0) return { ...result, output };
  return { ...result, failed: result.failed + 1, output: `${output}\nThe file ended early (${signal ?? status}).` };
}
