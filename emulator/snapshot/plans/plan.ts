// Both forms of scenario become a plan: plain data, which one runner plays on any thread.
import { MAX_FRAME, parseInputScript } from "../../playback/input-script.ts";
import { nodesOf, parseExpression, type Syntax } from "../expressions/syntax.ts";
import { frameName, type Region, type Scenario, type Step } from "../scenario.ts";

export const DEFAULT_WITHIN: number = 1500;

/** Where in its file a part of a plan was written. */
export interface Origin {
  /** From 1. */
  step?: number;
  line?: number;
}

export interface Rule extends Origin {
  expression: string;
}

export type Action = Origin &
  /** The buttons from now on, by a script whose frame 1 is the next. */
  (
    | { kind: "input"; script: string }
    | { kind: "play"; frames: number }
    | { kind: "until"; expression: string; within: number }
    | { kind: "expect"; expression: string }
    | { kind: "snapshot"; name: string }
    | { kind: "restart" }
  );

export interface Plan {
  actions: Action[];
  always?: Rule[];
  strict?: boolean;
  masks?: Region[];
}

/** What a plan needs from whoever plays it, beyond the game. */
export interface Needs {
  sound: boolean;
  still: boolean;
  /** The names that it gives to `shows`. */
  pictures: string[];
}

export interface ScenarioText {
  /** The line on which an item of this list starts. */
  lineOf?(key: "steps" | "always", index: number): number | undefined;
  /** The script that an `input` stands for, which may be `@file`. */
  readInput?(input: string, origin: Origin): string;
}

export function planScenario(scenario: Scenario, { lineOf, readInput = (input) => input }: ScenarioText = {}): Plan {
  const { steps, snapshots = [], input = "", strict, masks } = scenario;
  const always = scenario.always?.map((expression, index) => ({ expression, line: lineOf?.("always", index) }));
  const actions =
    steps?.flatMap((step, index) => {
      const origin = { step: index + 1, line: lineOf?.("steps", index) };
      return actionsOf(step, (script) => readInput(script, origin)).map((action) => ({ ...origin, ...action }));
    }) ?? recordingActions(readInput(input, {}), snapshots);
  return { actions, always, strict, masks };
}

/** A script and the frames to look at, in order. The run ends with the last. */
export function recordingActions(script: string, snapshots: readonly number[]): Action[] {
  const looks = snapshots.flatMap((frame, index): Action[] => [
    { kind: "play", frames: frame - (snapshots[index - 1] ?? 0) },
    { kind: "snapshot", name: frameName(frame) },
  ]);
  return [{ kind: "input", script }, ...looks];
}

/** The plan that only plays a script for so many frames. */
export function planInput(script: string, frames: number): Plan {
  return {
    actions: [
      { kind: "input", script },
      { kind: "play", frames },
    ],
  };
}

export function snapshotNames({ actions }: Plan): string[] {
  return actions.flatMap((action) => (action.kind === "snapshot" ? action.name : []));
}

export function needsOf({ actions, always = [] }: Plan): Needs {
  const texts = new Set([...actions, ...always].flatMap((part) => ("expression" in part ? part.expression : [])));
  const nodes: Syntax[] = [...texts].flatMap((text) => nodesOf(parseExpression(text)));
  const uses = (fact: string): boolean => nodes.some((node) => node.kind === "name" && node.name === fact);
  const pictures = new Set(nodes.flatMap((node) => (node.kind === "shows" ? node.text : [])));
  return { sound: uses("$sound"), still: uses("$still"), pictures: [...pictures] };
}

/** Such as "step 4 (line 10)". */
export function describeOrigin({ step, line }: Origin): string {
  return `${step === undefined ? '"always"' : `step ${step}`}${line === undefined ? "" : ` (line ${line})`}`;
}

function actionsOf(step: Step, readInput: (input: string) => string): Action[] {
  const { press, wait, until, input, expect, snapshot, hold, within = DEFAULT_WITHIN } = step;
  const holding: Action = { kind: "input", script: hold ? `1-${MAX_FRAME}:${hold}` : "" };
  if (press !== undefined) return planInput(`1:${press}`, 2).actions;
  if (wait !== undefined) return [holding, { kind: "play", frames: wait }];
  if (until !== undefined) return [holding, { kind: "until", expression: until, within }];
  if (expect !== undefined) return [{ kind: "expect", expression: expect }];
  if (snapshot !== undefined) return [{ kind: "snapshot", name: snapshot }];
  if (input === undefined) return [{ kind: "restart" }];
  const script = readInput(input);
  return planInput(script, parseInputScript(script).lastFrame).actions;
}
