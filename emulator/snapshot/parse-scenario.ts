import type { core } from "zod/mini";
import { InputError, messageOf } from "../board/errors.ts";
import { lineAt, quote, suggest } from "../board/wording.ts";
import { MAX_CHECKSUMS } from "./checksums.ts";
import { hidesWholeScreen } from "./picture.ts";
import type { Scenario } from "./scenario.ts";
import { MEANINGS, REGION_SCHEMA, SCENARIO_SCHEMA } from "./scenario-schema.ts";

const EXAMPLE = '{ "game": "./cart.ts", "snapshots": [1, 40] }';
/** In valid JSON: a brace, or a string and the colon that would make it a key. */
const BRACE_OR_STRING = /[{}]|("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

/** Reads a scenario, with its snapshots in order and each named once. `source` is what messages call the file. */
export function parseScenario(text: string, source: string): Scenario {
  const refuse = (problem: string): never => {
    throw new InputError(`In ${source}: ${problem}`);
  };
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    refuse(explainSyntax(messageOf(error), text));
  }
  const repeated = findRepeatedKey(text);
  if (repeated !== undefined) refuse(`the key ${quote(repeated)} appears twice, and only one could count. Remove one.`);

  const { data, error } = SCENARIO_SCHEMA.safeParse(json);
  if (error) return refuse(explainIssues(error.issues, json));
  const snapshots = [...new Set(data.snapshots)].sort((a, b) => a - b);
  if (hidesWholeScreen(data.masks)) refuse("the masks cover the whole screen, so nothing would be compared.");
  if (data.everyFrame && Math.max(...snapshots) > MAX_CHECKSUMS) {
    refuse(`"everyFrame" keeps at most ${MAX_CHECKSUMS} frames. End the scenario sooner, or turn it off.`);
  }
  return { ...data, snapshots };
}

function explainSyntax(message: string, text: string): string {
  const cause = message.replace(
    /(?: in JSON)? at position (\d+).*/s,
    (_, position) => ` on line ${lineAt(text, Number(position))}`,
  );
  return `it is not valid JSON (${cause.replace(/\s+/g, " ")}). Save it as UTF-8, with no comments or trailing commas.`;
}

/** `JSON.parse` would keep the last and say nothing, which could drop half of a scenario's snapshots. */
function findRepeatedKey(text: string): string | undefined {
  const objects: Set<string>[] = [];
  for (const [token, string, colon] of text.matchAll(BRACE_OR_STRING)) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (colon) {
      const keys = objects[objects.length - 1];
      const key: string = JSON.parse(string);
      if (keys.has(key)) return key;
      keys.add(key);
    }
  }
  return undefined;
}

function explainIssues(issues: core.$ZodIssue[], json: unknown): string {
  // A misspelt key also leaves the right one missing; the spelling is the news.
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown) {
    const choices = Object.keys(unknown.path.length > 0 ? REGION_SCHEMA.shape : MEANINGS);
    return `unknown key ${quote(unknown.keys[0])}. ${suggest(unknown.keys[0], choices)}`;
  }
  const [key, index] = issues[0].path as [(keyof Scenario)?, number?];
  if (!key) return `a scenario is an object, such as ${EXAMPLE}.`;
  const meaning = MEANINGS[key] ?? "a string";
  if (!(key in (json as object))) return `"${key}" is missing. It must be ${meaning}.`;
  return `"${key}" must be ${meaning}.${index === undefined ? "" : ` Look at its item ${index + 1}.`}`;
}
