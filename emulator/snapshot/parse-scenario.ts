import type { core } from "zod/mini";
import { foldPath } from "../board/card.ts";
import { InputError, messageOf } from "../board/errors.ts";
import { quote, suggest } from "../board/wording.ts";
import { parseButtons } from "../playback/input-script.ts";
import { MAX_CHECKSUMS } from "./checksums.ts";
import { nodesOf, parseExpression } from "./expressions/syntax.ts";
import { type JsonText, readJson } from "./json-text.ts";
import { hidesWholeScreen } from "./picture.ts";
import { describeOrigin } from "./plans/plan.ts";
import { type Scenario, SNAPSHOT_NAME, type Step } from "./scenario.ts";
import {
  MAX_SNAPSHOTS,
  MEANINGS,
  REGION_SCHEMA,
  SCENARIO_SCHEMA,
  STEP_KINDS,
  STEP_MEANINGS,
} from "./scenario-schema.ts";

const EXAMPLE = '{ "game": "./cart.ts", "steps": [{ "wait": 40 }, { "snapshot": "start" }] }';

export interface ParsedScenario extends Pick<JsonText, "lineOf"> {
  /** With its snapshots' frames in order, and each named once. */
  scenario: Scenario;
}

type Refuse = (problem: string) => never;

/** `source` is what messages call the file. */
export function parseScenario(text: string, source: string): ParsedScenario {
  const refuse: Refuse = (problem) => {
    throw new InputError(`In ${source}: ${problem}`);
  };
  const { value, lineOf } = readJson(text, refuse);
  const placeOf = (list: "steps" | "always", index: number): string =>
    describeOrigin({ step: list === "steps" ? index + 1 : undefined, line: lineOf(list, index) });
  const checkEach = <Item>(list: "steps" | "always", items: Item[] | undefined, check: (item: Item) => void): void =>
    items?.forEach((item, index) => {
      try {
        check(item);
      } catch (error) {
        refuse(`${placeOf(list, index)}: ${messageOf(error)}`);
      }
    });

  const { data: scenario, error } = SCENARIO_SCHEMA.safeParse(value);
  if (error) return refuse(explainIssues(error.issues, value, (index) => placeOf("steps", index)));
  if (scenario.snapshots) scenario.snapshots = [...new Set(scenario.snapshots)].sort((a, b) => a - b);
  checkForm(scenario, refuse);
  const names = new Map<string, string>();
  checkEach("steps", scenario.steps, (step) => checkStep(step, names));
  checkEach("always", scenario.always, (expression) => checkExpression(expression, names));
  return { scenario, lineOf };
}

function checkForm({ steps, snapshots, input, masks, everyFrame, always = [] }: Scenario, refuse: Refuse): void {
  if (!steps && !snapshots) refuse(`it needs "steps", or else "snapshots": ${MEANINGS.snapshots}.`);
  if (steps && (snapshots || input !== undefined)) {
    refuse(
      'with "steps" there is no "input" or "snapshots". Write { "input": "10:a" } or { "snapshot": "name" } as a step.',
    );
  }
  if (hidesWholeScreen(masks)) refuse("the masks cover the whole screen, so nothing would be compared.");
  if (everyFrame && (snapshots?.at(-1) ?? 0) > MAX_CHECKSUMS) {
    refuse(`"everyFrame" keeps at most ${MAX_CHECKSUMS} frames. End the scenario sooner, or turn it off.`);
  }
  if (!steps) return;
  if (steps.filter(({ snapshot }) => snapshot).length > MAX_SNAPSHOTS)
    refuse(`it has over ${MAX_SNAPSHOTS} snapshots.`);
  if (always.length > 0 && !steps.some(({ snapshot, expect, until }) => snapshot ?? expect ?? until)) {
    refuse(
      '"always" starts at the first "snapshot", "expect" or "until", and there is none, so it would check nothing.',
    );
  }
}

/** `names` gathers the snapshots' names, by their folded form. */
function checkStep(step: Step, names: Map<string, string>): void {
  const keys = Object.keys(step) as (keyof Step)[];
  const kind = keys.find((key) => STEP_KINDS[key]);
  if (!kind) {
    const needed = step.hold
      ? '"wait" or "until", to say how long to hold'
      : `one of ${Object.keys(STEP_KINDS).join(", ")}`;
    throw new Error(`it needs ${needed}.`);
  }
  const stray = keys.find((key) => key !== kind && !STEP_KINDS[kind]?.includes(key));
  if (stray)
    throw new Error(`"${stray}" does not go with "${kind}".${STEP_KINDS[stray] ? " Make it a step of its own." : ""}`);
  for (const key of ["press", "hold"] as const) if (step[key]) parseButtons(step[key], `"${key}"`);
  const expression = step.until ?? step.expect;
  if (expression) checkExpression(expression, names);
  if (step.snapshot) checkName(step.snapshot, names);
}

function checkExpression(expression: string, names: Map<string, string>): void {
  for (const node of nodesOf(parseExpression(expression))) if (node.kind === "shows") checkName(node.text, names);
}

function checkName(name: string, names: Map<string, string>): void {
  if (!SNAPSHOT_NAME.test(name)) throw new Error(`${quote(name)} must be ${STEP_MEANINGS.snapshot}.`);
  const other = names.get(foldPath(name)) ?? name;
  if (other !== name)
    throw new Error(`${quote(name)} and ${quote(other)} would be one file on some systems. Rename one.`);
  names.set(foldPath(name), name);
}

function explainIssues(issues: core.$ZodIssue[], json: unknown, placeOfStep: (index: number) => string): string {
  // A misspelt key also leaves the right one missing; the spelling is the news.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const [key, index, stepKey] = issue.path as [(keyof Scenario)?, number?, (keyof Step)?];
  const place = key === "steps" && index !== undefined ? `${placeOfStep(index)}: ` : "";
  if (issue.code === "unrecognized_keys") {
    const choices = Object.keys(place ? STEP_MEANINGS : key ? REGION_SCHEMA.shape : MEANINGS);
    return `${place}unknown key ${quote(issue.keys[0])}. ${suggest(issue.keys[0], choices)}`;
  }
  if (!key) return `a scenario is an object, such as ${EXAMPLE}.`;
  if (issue.code === "too_big" && issue.origin === "string") {
    return `${place}an expression can have at most ${issue.maximum} characters.`;
  }
  if (place)
    return (
      place +
      (stepKey ? `"${stepKey}" must be ${STEP_MEANINGS[stepKey]}.` : 'a step is an object, such as { "press": "a" }.')
    );
  const meaning = MEANINGS[key] ?? "a string";
  if (!(key in (json as object))) return `"${key}" is missing. It must be ${meaning}.`;
  return `"${key}" must be ${meaning}.${index === undefined ? "" : ` Look at its item ${index + 1}.`}`;
}
