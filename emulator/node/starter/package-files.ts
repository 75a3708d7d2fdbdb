// What every project that gbmeta sets up has: a package that installs the running copy of gbmeta.
import manifest from "../../../package.json" with { type: "json" };
import { packOwnTarball } from "./own-tarball.ts";

export const TARBALL: string = `vendor/gbmeta-${manifest.version}.tgz`;
export const IGNORED: readonly string[] = ["node_modules/", "gbmeta-report/"];

/** By paths from a project's folder. */
export type ProjectFiles = Map<string, Uint8Array | string>;

export function packageFiles(name: string, scripts: object, devDependencies: object = {}): ProjectFiles {
  const contents = {
    name,
    private: true,
    type: "module",
    scripts: { ...scripts, test: "gbmeta test", update: "gbmeta test --update" },
    devDependencies: { gbmeta: `file:${TARBALL}`, ...devDependencies },
    // It works without its install script, and npm warns of one that is neither allowed nor denied.
    allowScripts: { esbuild: false },
  };
  return new Map<string, Uint8Array | string>([
    ["package.json", formatJsonFile(contents)],
    [TARBALL, packOwnTarball()],
  ]);
}

/** As much of a folder's name as npm allows in a package's. */
export function packageName(folderName: string): string {
  const unaccented = folderName.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const name = unaccented.match(/[a-z\d]+/g)?.join("-");
  return name && name !== manifest.name ? name : "game";
}

export function formatJsonFile(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
