import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { GameLocation } from "../loading/locate-game.ts";

/**
 * What tells where on this machine a game lies, as hashes. A folder that is moved or renamed keeps its inode, and a
 * copy of it does not. `build` follows a cart whose own file is renamed.
 */
export function placesOf({ bundled, name, path }: GameLocation, build: string): string[] {
  if (bundled) return [`bundled ${name}`];
  const stats = statSync(dirname(path), { bigint: true, throwIfNoEntry: false });
  const folder = `${stats?.dev} ${stats?.ino} ${stats?.birthtimeNs}`;
  return [path, ...(stats ? [`${folder} ${basename(path)}`, `${folder} ${build}`] : [])].map(hashOf);
}

export function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}
