import { createRequire } from "node:module";
import type { Browser, LaunchOptions } from "playwright-core";
import { findProgram } from "./find-program.ts";

/** The browser for tests and benchmarks: `$CHROMIUM`, or else the one on PATH. */
export const CHROMIUM_PATH: string | undefined =
  process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

/** The same engine without the browser's own windows, which cost more than most tests do. */
export const LIGHT_CHROMIUM_PATH: string | undefined =
  process.env.CHROMIUM ?? findProgram("chromium-headless-shell") ?? CHROMIUM_PATH;

export function launchChromium({
  executablePath = CHROMIUM_PATH,
  args = [],
  ...options
}: LaunchOptions = {}): Promise<Browser> {
  if (!executablePath) throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");
  // An import would first scan all its CommonJS for exports.
  const { chromium }: typeof import("playwright-core") = createRequire(import.meta.url)("playwright-core");
  return chromium.launch({ ...options, executablePath, args: ["--disable-gpu", "--disable-quic", ...args] });
}
