import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

// The space and the accent make every test also a test of awkward paths.
const root = mkdtempSync(join(tmpdir(), "gbmeta é "));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder holding these files, removed when the test file ends. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(root, "case-"));
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}
