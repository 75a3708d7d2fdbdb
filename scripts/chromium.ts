import { type Browser, chromium } from "playwright-core";
import { findProgram } from "./find-program.ts";

/** The browser for tests and benchmarks: `$CHROMIUM`, or else the one on PATH. */
export const CHROMIUM_PATH: string | undefined =
  process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

export function launchChromium(args: string[] = []): Promise<Browser> {
  if (!CHROMIUM_PATH) throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath: CHROMIUM_PATH, args: ["--disable-gpu", "--disable-quic", ...args] });
}
