// The little that the tests ask of a browser, so that each engine can be driven by the tool that suits it.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";

export interface Engine {
  goto(url: string): Promise<unknown>;
  /** Evaluates an expression in the top page, and waits for it if it is a promise. */
  evaluate(expression: string): Promise<unknown>;
  /** `key` is a lower-case letter or a punctuation mark. */
  setKey(key: string, down: boolean): Promise<unknown>;
  click(x: number, y: number): Promise<unknown>;
  screenshot(): Promise<Uint8Array>;
  close(): Promise<unknown>;
}

export interface EngineKind {
  name: string;
  /** What must be on PATH. */
  programs: string[];
  launch(env: Record<string, string>): Promise<Engine>;
}

export const WINDOW = { width: 1200, height: 760 };

/** Starts a program that ends, with all that it has started, on `stop` or with the test file. */
export function startHelper(program: string, args: string[], env: Record<string, string> = {}) {
  const child: ChildProcess = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "ignore"],
    detached: true,
  });
  const kill = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGTERM");
  };
  const ended = once(child, "exit").finally(() => process.off("exit", kill));
  process.on("exit", kill);
  const stop = () => {
    kill();
    return ended;
  };
  return { stdout: child.stdout, stop };
}
