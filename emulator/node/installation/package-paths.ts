import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The running copy of gbmeta. Asking for it by name works from the source and from any file in `dist/`. */
export const PACKAGE_ROOT: string = dirname(createRequire(import.meta.url).resolve("gbmeta/package.json"));

export function distPath(...parts: string[]): string {
  return join(PACKAGE_ROOT, "dist", ...parts);
}
