import { spawn } from "node:child_process";
import { once } from "node:events";
import { distPath } from "../../emulator/node/installation/package-paths.ts";

/** Starts `gbmeta play` on a free port, and waits for its URL. `stop` returns the exit status. */
export async function startPlay(args: string[], cwd?: string, port = "0") {
  const child = spawn(process.execPath, [distPath("cli.js"), "play", ...args, "--port", port, "--no-open"], { cwd });
  const kill = () => child.kill();
  process.on("exit", kill);
  const closed = once(child, "close").finally(() => process.off("exit", kill));
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const match = /http:\S+/.exec(output);
        if (match) resolve(match[0]);
      });
    }
    closed.then(() => reject(new Error(`gbmeta play ended:\n${output}`)));
  });
  const stop = async () => {
    child.kill("SIGINT");
    return (await closed)[0];
  };
  return { url, stop, output: () => output };
}
