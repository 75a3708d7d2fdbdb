import { existsSync } from "node:fs";
import { join } from "node:path";
import { withAncestors } from "../files/paths.ts";

/** The top of the Git checkout that an absolute path lies in. */
export function repositoryRoot(path: string): string | undefined {
  return withAncestors(path).find((folder) => existsSync(join(folder, ".git")));
}
