import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";

const PACKAGE_FOLDER = /^.*node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/;

/** The packages that some builds take code from. Their licences must go wherever that code does. */
export class Licences {
  private readonly folders = new Set<string>([PACKAGE_ROOT]);

  readonly plugin: Plugin = {
    name: "note-packages",
    setup: (build) => {
      build.initialOptions.metafile = true;
      build.onEnd(({ metafile }) => {
        const inputs = Object.values(metafile?.outputs ?? {}).flatMap((output) => Object.entries(output.inputs));
        for (const [path, { bytesInOutput }] of inputs) {
          const folder = PACKAGE_FOLDER.exec(path)?.[0];
          if (folder && bytesInOutput > 0) this.folders.add(join(build.initialOptions.absWorkingDir ?? ".", folder));
        }
      });
    },
  };

  /** Each different licence once, under the names of its packages. */
  get text(): string {
    const holders = new Map<string, Set<string>>();
    for (const folder of [...this.folders].sort()) {
      const { name } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      if (!file) throw new Error(`${name} is bundled, but has no licence file to ship with it.`);
      const licence = readFileSync(join(folder, file), "utf8").replaceAll("\r", "").trim();
      holders.set(licence, (holders.get(licence) ?? new Set<string>()).add(name));
    }
    return [...holders].map(([licence, names]) => `== ${[...names].join(", ")} ==\n\n${licence}\n`).join("\n");
  }

  /** A comment that minifiers keep. */
  get comment(): string {
    return `/*!\n${this.text.replaceAll("*/", "* /")}*/\n`;
  }
}
