import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import { isScenarioPath } from "../../snapshot/scenario.ts";
import { exploreGame } from "../exploring/explore-game.ts";
import { logExploration } from "../exploring/report.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath } from "../files/paths.ts";
import { listNames } from "../files/read.ts";
import { readFirmware } from "../loading/read-firmware.ts";
import { findNewestBuild, type Project, projectIn } from "../projects/project.ts";
import { describeStaleBuild } from "../projects/stale-build.ts";
import { describeNextSteps } from "../starter/next-steps.ts";
import { TARBALL } from "../starter/package-files.ts";
import { findCardFolder, ignoredIn, sketchProjectFiles } from "../starter/sketch-project.ts";
import { explainHowToBuild } from "../starter/toolchains.ts";
import { log } from "../terminal/log.ts";
import { exitOnSignals } from "../terminal/signals.ts";

const NO_SYMBOLS =
  "It has no .elf beside it, so a failure cannot name its line. Version 2 of the Arduino IDE exports one, as does arduino-cli.";

export interface InitOptions {
  frames?: number;
  seed?: number;
  sd?: string;
  jobs?: number;
}

export async function init(folder: string, options: InitOptions): Promise<void> {
  exitOnSignals();
  const project = findProject(resolve(folder));
  const build = findNewestBuild(project);
  if (!build) {
    throw new InputError(
      `${project.name} has no build yet. ${explainHowToBuild(project)}\nThen run gbmeta init again.`,
    );
  }
  log(`Found ${displayPath(build)}, the newest build of ${project.name}.`);
  if (!readFirmware(build).symbols) log(NO_SYMBOLS, "yellow");
  const stale = describeStaleBuild(build);
  if (stale) log(`warning: ${stale}`, "yellow");
  await writeSuite(project, build, options);

  log("");
  const hasPackage = existsSync(join(project.folder, "package.json"));
  for (const [path, contents] of sketchProjectFiles(project, build)) {
    const isThere = existsSync(path);
    if (!isThere) writeAtomically(path, contents);
    log(isThere ? `Kept your ${displayPath(path)}.` : `Wrote ${displayPath(path)}.`);
  }
  addLines(join(project.folder, ".gitignore"), ignoredIn(project));
  const install = hasPackage ? `npm install --save-dev ./${TARBALL}` : "npm install";
  log(`\n${describeNextSteps(project.folder, [install, "npx gbmeta test"])}`);
}

/** A repository often keeps its sketch one folder down, since that folder must have the sketch's name. */
function findProject(folder: string): Project {
  const name = folder === process.cwd() ? "This folder" : displayPath(folder);
  if (!existsSync(folder)) throw new InputError(`There is no folder ${name}.`);
  const own = projectIn(folder);
  const projects = own ? [own] : listNames(folder).flatMap((inner) => projectIn(join(folder, inner)) ?? []);
  if (projects.length === 1) return projects[0];
  const choices = projects.map((project) => `\n  ${displayPath(project.folder)}`).join("");
  throw new InputError(
    choices
      ? `${name} has several projects. Give gbmeta init one of these:${choices}`
      : `${name} has no .ino file and no platformio.ini. Give your game's folder or, to start a cart, use gbmeta new.`,
  );
}

async function writeSuite(project: Project, build: string, options: InitOptions): Promise<void> {
  const output = join(project.folder, "tests");
  if (listNames(output).some(isScenarioPath)) {
    log(`Kept the scenarios in ${displayPath(output)}. gbmeta explore can add more.`);
    return;
  }
  // Only the IDE exports beside the sketch. In CI, the project's folder stands for what arduino-cli has made.
  const game = dirname(build) === project.folder ? project.folder : build;
  const sd = options.sd ?? findCardFolder(project);
  log(sd ? `Its card holds ${displayPath(sd)}.` : "Its card is empty. If it needs files there, stop and add --sd DIR.");
  // Findings fail until their bugs are fixed, so they go where gbmeta test does not look. They lie as deep as the
  // suite, so their paths still hold when they are moved there.
  logExploration(await exploreGame(game, { ...options, sd, output, findings: join(project.folder, ".findings") }));
}

function addLines(path: string, wanted: readonly string[]): void {
  try {
    const text = existsSync(path) ? readFileSync(path, "utf8") : "";
    const bare = (line: string): string => line.trim().replace(/^\/|\/$/g, "");
    const present = new Set(text.split("\n").map(bare));
    const missing = wanted.filter((line) => !present.has(bare(line)));
    if (missing.length === 0) return;
    const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
    appendFileSync(path, [...(/[^\n]$/.test(text) ? [""] : []), ...missing, ""].join(lineEnd));
    log(`Added ${missing.join(", ")} to ${displayPath(path)}.`);
  } catch (error) {
    throw fileError("add to", path, error);
  }
}
