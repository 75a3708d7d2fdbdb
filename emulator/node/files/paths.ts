import { dirname, isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `folder` or lies under it. */
export function isInside(path: string, folder: string): boolean {
  const fromFolder = relative(folder, path);
  return fromFolder.split(sep)[0] !== ".." && !isAbsolute(fromFolder);
}

/** A path as a message should show it: from the working directory if it lies under it. */
export function displayPath(path: string): string {
  return isInside(path, ".") ? relative(".", path) || "." : path;
}

/** A path as reports give it, with the same separator everywhere. */
export function reportName(path: string): string {
  return displayPath(path).replaceAll(sep, "/");
}

/** A path as a stored file in `folder` should give it, such as `./cart.ts`: alike on every system. */
export function pathFrom(folder: string, path: string): string {
  const fromFolder = relative(folder, path).replaceAll(sep, "/");
  return isInside(path, folder) ? `./${fromFolder}` : fromFolder;
}

/** An absolute path, then each folder above it. */
export function withAncestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withAncestors(dirname(path))];
}
