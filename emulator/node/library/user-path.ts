import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** A path from the working directory, or a `file:` URL such as `new URL("cart.ts", import.meta.url)`. */
export type UserPath = string | URL;

export function pathOf(path: UserPath): string {
  return typeof path === "string" && !path.startsWith("file:") ? path : resolve(fileURLToPath(path));
}
