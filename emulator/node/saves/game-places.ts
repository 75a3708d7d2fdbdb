import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { GameLocation } from "../loading/locate-game.ts";

/**
 * What tells where on this machine a game lies, as hashes. A folder that is moved or renamed keeps its inode, and so
 * does a file until it is next replaced; a copy of either does not.
 */
export function placesOf({ bundled, name, path }: GameLocation): string[] {
  if (bundled) return [`bundled ${name}`];
  const [folder, file] = [dirname(path), path].map(inodeOf);
  return [path, folder && `${folder} ${basename(path)}`, file].flatMap((place) => (place ? hashOf(place) : []));
}

/** With the date of its birth, since a deleted file's inode is soon given to another. */
function inodeOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats?.birthtimeNs ? `${stats.dev} ${stats.ino} ${stats.birthtimeNs}` : undefined;
}

export function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}
