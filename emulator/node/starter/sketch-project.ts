// What `gbmeta init` adds to an Arduino or PlatformIO project, besides its tests.
import { basename, dirname, join, relative, sep } from "node:path";
import { listNames } from "../files/read.ts";
import type { Project } from "../projects/project.ts";
import { repositoryRoot } from "../projects/repository.ts";
import { IGNORED, type ProjectFiles, packageFiles, packageName } from "./package-files.ts";
import { toolchainOf } from "./toolchains.ts";
import { formatWorkflow, WORKFLOWS_FOLDER } from "./workflow.ts";

/** By their absolute paths, since the workflow goes at the top of the repository. */
export function sketchProjectFiles(project: Project, build: string): ProjectFiles {
  const name = packageName(project.name);
  const { install, compile } = toolchainOf(project, build);
  const scripts = {
    compile,
    start: "gbmeta play",
    dev: 'gbmeta play --build "npm run --silent compile"',
    watch: 'gbmeta test --watch --build "npm run --silent compile"',
  };
  const root = repositoryRoot(project.folder) ?? project.folder;
  const inRepository = relative(root, project.folder).replaceAll(sep, "/");
  const checkout = project.tool === "Arduino" && !inRepository ? project.name : undefined;
  const workflow = formatWorkflow({ checkout, folder: checkout ?? inRepository, scripts: [install, compile] });
  // One repository may hold several games.
  const workflowName = inRepository ? `gbmeta-${name}.yml` : "gbmeta.yml";
  return new Map([
    ...[...packageFiles(name, scripts)].map(([path, contents]) => [join(project.folder, path), contents] as const),
    [join(root, WORKFLOWS_FOLDER, workflowName), workflow],
  ]);
}

export function ignoredIn(project: Project): string[] {
  return [...IGNORED, toolchainOf(project).ignored];
}

/** By custom, a game's repository has its folder for the card in `binaries`, in or beside the sketch. */
export function findCardFolder({ folder }: Project): string | undefined {
  const places = repositoryRoot(folder) === dirname(folder) ? [folder, dirname(folder)] : [folder];
  return places
    .flatMap((place) => listNames(place).map((name) => join(place, name)))
    .find((path) => /^binaries$/i.test(basename(path)));
}
