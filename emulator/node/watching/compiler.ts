// The user's own build command, for `--build`. It is not told what to read or write, so it is run whenever a file
// that looks like source code has changed, and whoever waits on it then looks for a new game on disk.
import { spawn } from "node:child_process";
import { resolve, sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { displayPath } from "../files/paths.ts";
import { projectAround } from "../projects/project.ts";
import { listSourceFiles } from "../projects/source-files.ts";
import { log } from "../terminal/log.ts";
import { directlyIn, type Source, stampOf } from "./source-stamps.ts";

const MAX_OUTPUT_LENGTH = 1 << 20;
const MAX_LINES_SHOWN = 60;
/** GCC names the function and the includes before an error. */
const LINES_BEFORE_ERROR = 3;
/** A file that changes during this many builds in a row is taken for one that the build writes. */
const BUILDS_TO_TELL_OUTPUT = 3;
/** The same for a file that has also changed between builds, which an editor may be saving as its user types. */
const BUILDS_TO_TELL_EDITED_OUTPUT = 20;

type Stamps = Map<string, string>;

export class Compiler {
  private readonly roots: string[];
  /** The sources that the last build is known to have read. */
  private built: Stamps | undefined;
  /** The sources as the last build ended. */
  private ended: Stamps = new Map();
  private readonly savedByUser = new Set<string>();
  private buildsChangedIn = new Map<string, number>();
  private errors: string | undefined;
  private stop = (): void => {};

  /** Sources are looked for in the working directory, and in the projects that `paths` belong to. */
  constructor(
    private readonly command: string,
    paths: readonly string[],
  ) {
    this.roots = [process.cwd(), ...paths.flatMap((path) => projectAround(resolve(path))?.folder ?? [])];
    process.once("exit", () => this.close());
  }

  get sources(): Source[] {
    return listSourceFiles(this.roots).folders.map(directlyIn);
  }

  get isStale(): boolean {
    return !this.built || differences(this.built, this.takeStamps()).length > 0;
  }

  /** Builds until the sources stand still, and returns the last build's errors. Not to be called again before it ends. */
  async build(): Promise<string | undefined> {
    while (this.isStale) {
      const before = this.takeStamps();
      if (this.built) for (const path of differences(this.ended, before)) this.savedByUser.add(path);
      this.errors = await this.run();
      this.ended = this.takeStamps();
      this.built = this.setOutputsAside(differences(before, this.ended)).length > 0 ? before : this.ended;
    }
    return this.errors;
  }

  close(): void {
    this.stop();
  }

  /** Of the files that have changed during a build, returns those that call for another. */
  private setOutputsAside(changed: readonly string[]): string[] {
    const counts = new Map(changed.map((path) => [path, (this.buildsChangedIn.get(path) ?? 0) + 1]));
    this.buildsChangedIn = counts;
    return changed.filter((path) => {
      const count = counts.get(path) ?? 0;
      const limit = this.savedByUser.has(path) ? BUILDS_TO_TELL_EDITED_OUTPUT : BUILDS_TO_TELL_OUTPUT;
      if (count === limit) log(`Every build changes ${displayPath(path)}, so that starts no other.`);
      return count < limit;
    });
  }

  private takeStamps(): Stamps {
    return new Map([...listSourceFiles(this.roots).files].map((file) => [file[0], stampOf([file])]));
  }

  private run(): Promise<string | undefined> {
    log(`Building: ${this.command}`);
    const child = spawn(this.command, { shell: true, stdio: ["ignore", "pipe", "pipe"] });
    const streams = [child.stdout, child.stderr];
    let output = "";
    for (const stream of streams) {
      stream.setEncoding("utf8").on("data", (text) => {
        if (output.length < MAX_OUTPUT_LENGTH) output += text;
      });
    }
    return new Promise((resolve) => {
      // The promise is left waiting, so that nothing is built or announced on the way out.
      this.stop = (): void => {
        child.removeAllListeners("close").kill();
        for (const stream of streams) stream.destroy();
      };
      child.on("error", ({ message }) => (output += message));
      child.on("close", (status, signal) => {
        const text = tidy(output);
        if (status === 0 && text) log(text);
        const cause = signal ?? `status ${status}`;
        resolve(status === 0 ? undefined : `The build failed with ${cause}.\n${excerpt(text)}`.trim());
      });
    });
  }
}

function differences(one: Stamps, other: Stamps): string[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter((path) => one.get(path) !== other.get(path));
}

function tidy(output: string): string {
  return stripVTControlCharacters(output)
    .replaceAll(process.cwd() + sep, "")
    .replace(/\r\n?/g, "\n")
    .trim();
}

/** From the first error on, since tools list every file that they compile before it. */
function excerpt(output: string): string {
  const lines = output.split("\n");
  const error = lines.findIndex((line) => /\berror:|undefined reference/i.test(line));
  const start = Math.max(0, error < 0 ? lines.length - MAX_LINES_SHOWN : error - LINES_BEFORE_ERROR);
  const unshown = lines.length - start - MAX_LINES_SHOWN;
  const shown = lines.slice(start, start + MAX_LINES_SHOWN);
  return [...shown, ...(unshown > 0 ? [`Run the command yourself for the other ${unshown} lines.`] : [])].join("\n");
}
