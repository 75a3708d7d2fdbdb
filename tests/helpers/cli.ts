import { spawn } from "node:child_process";
import { once } from "node:events";
import { distPath } from "../../emulator/node/installation/package-paths.ts";

/** Runs the built command line to its end. */
export async function gbmeta(args: string[], options: { cwd?: string; env?: Record<string, string> } = {}) {
  const env = { ...process.env, GITHUB_ACTIONS: undefined, ...options.env };
  const child = spawn(process.execPath, [distPath("cli.js"), ...args], { cwd: options.cwd, env });
  let stdout = "";
  let stderr = "";
  child.stdout.on("data", (chunk) => (stdout += chunk));
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const [status] = await once(child, "close");
  return { status, stdout, stderr };
}
