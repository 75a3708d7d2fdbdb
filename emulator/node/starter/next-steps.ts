import { displayPath } from "../files/paths.ts";

/** The commands that the user should type in a project's folder, with the way there. */
export function describeNextSteps(folder: string, commands: readonly string[]): string {
  const name = displayPath(folder);
  const enter = name === "." ? [] : [`cd ${/^[\w./-]+$/.test(name) ? name : `"${name}"`}`];
  return ["Next:\n", ...[...enter, ...commands].map((command) => `  ${command}`)].join("\n");
}
