import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export function gameFolders(folder: string): string[] {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isDirectory()).sort();
}
