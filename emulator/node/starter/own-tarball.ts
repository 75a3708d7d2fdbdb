import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import manifest from "../../../package.json" with { type: "json" };
import { PACKAGE_ROOT } from "../installation/package-paths.ts";

/** What npm adds to a package's `files`. */
const ALWAYS_PACKED = ["README.md", "LICENSE"];

/**
 * The running copy of gbmeta, as npm installs it. `npm pack` itself will not do: it runs the build, which writes into
 * the package and needs tools that an installed copy lacks.
 */
export function packOwnTarball(): Uint8Array {
  const files = [...ALWAYS_PACKED, ...manifest.files].flatMap(listOwnFiles).map((path) => ({
    name: `package/${path}`,
    data: readFileSync(join(PACKAGE_ROOT, path)),
  }));
  // It is built already.
  const built = { name: "package/package.json", data: JSON.stringify({ ...manifest, scripts: undefined }, null, 2) };
  return gzipSync(createTar([built, ...files], { attrs: { mtime: 0, mode: "644" } }));
}

/** The files at or under a path of the package, by their paths from its root. */
export function listOwnFiles(path: string): string[] {
  const stats = statSync(join(PACKAGE_ROOT, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(join(PACKAGE_ROOT, path))
    .filter((name) => !/^(\.|gbmeta-report$)/.test(name))
    .sort()
    .flatMap((name) => listOwnFiles(`${path}/${name}`));
}
