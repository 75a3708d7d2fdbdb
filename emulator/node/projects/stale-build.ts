import { statSync } from "node:fs";
import { dirname } from "node:path";
import { displayPath } from "../files/paths.ts";
import { buildFolders, findNewestBuild, projectAround } from "./project.ts";
import { listSourceFiles } from "./source-files.ts";

/** A checkout dates its files a moment apart, in no useful order. */
const SLACK_MS = 2000;

/** The warning for a compiled game that was built before its project's source was last saved. */
export function describeStaleBuild(gamePath: string): string | undefined {
  const project = projectAround(gamePath);
  const build = project?.folder === gamePath ? findNewestBuild(project) : gamePath;
  if (!project || !build || !buildFolders(project).includes(dirname(build))) return undefined;
  const built = statSync(build, { throwIfNoEntry: false });
  if (!built?.isFile()) return undefined;
  const { files } = listSourceFiles([project.folder]);
  const [newer] = [...files].find(([, { mtimeMs }]) => mtimeMs > built.mtimeMs + SLACK_MS) ?? [];
  return newer && `${displayPath(newer)} is newer than ${displayPath(build)}. Compile again to test that change.`;
}
