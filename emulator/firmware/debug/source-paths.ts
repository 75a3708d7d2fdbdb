/** The paths in an ELF file, which come from the machine that built it, and so from any system. */

const ABSOLUTE = /^([a-z]:)?\//i;
/** Where the Arduino IDE, PlatformIO and Linux distributions keep libraries and compilers. */
const INSTALLED =
  /(^|\/)(libraries|libdeps|\.platformio|\.?arduino15|cmsis[^/]*|arm-none-eabi[^/]*|newlib[^/]*|libgcc|libstdc\+\+[^/]*)\/|^\/usr\/(lib|include|share)\/|<[^/]*>$/i;
/** A file that shows where the official library or the Arduino core lies. The match is their folder. */
const LANDMARK = /^.*\/(?=Gamebuino-Meta\.(h|cpp)$|cores\/arduino\/|variants\/[^/]+\/variant\.(h|cpp)$)/i;
const SKETCH = /\.(ino|pde)$/i;

/** Each part is taken from the one before, unless it is absolute. The result has forward slashes. */
export function joinPaths(...parts: string[]): string {
  const paths = parts.filter(Boolean).map((part) => part.replaceAll("\\", "/"));
  const joined = paths
    .slice(
      Math.max(
        0,
        paths.findLastIndex((path) => ABSOLUTE.test(path)),
      ),
    )
    .join("/");
  const names: string[] = [];
  for (const name of joined.split("/")) {
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== "." && name !== "") names.push(name);
  }
  return (joined.startsWith("/") ? "/" : "") + names.join("/");
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Those of a program's files that its author wrote: not a library's, the Arduino core's or the compiler's. */
export function ownFiles(files: readonly string[]): Set<string> {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
  const sketches = [...new Set(files.filter((file) => SKETCH.test(file)).map(folderOf))];
  const libraries = [...new Set(files.flatMap((file) => LANDMARK.exec(file)?.[0] ?? []))];
  const isOwn = (file: string): boolean => {
    // A sketch may itself lie in a library's folder, as an example does, so only what is below it counts.
    const sketch = sketches.find((folder) => folder && file.startsWith(folder)) ?? "";
    const isInLibrary = libraries.some((folder) => folder.length > sketch.length && file.startsWith(folder));
    return !isInLibrary && !INSTALLED.test(file.slice(sketch.length));
  };
  return new Set(files.filter(isOwn));
}
