import { type Browser, chromium } from "playwright-core";
import { findProgram } from "./find-program.ts";

/** The browser for tests and benchmarks: `$CHROMIUM`, or else the one on PATH. */
export const CHROMIUM_PATH: string | undefined =
  process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

/** The same engine without the browser's own windows, which cost more than most tests do. */
export const LIGHT_CHROMIUM_PATH: string | undefined =
  process.env.CHROMIUM ?? findProgram("chromium-headless-shell") ?? CHROMIUM_PATH;

export function launchChromium(args: string[] = [], path: string | undefined = CHROMIUM_PATH): Promise<Browser> {
  if (!path) throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath: path, args: ["--disable-gpu", "--disable-quic", ...args] });
}
