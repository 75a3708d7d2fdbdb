// Makes a shift in a scenario's own text, and changes nothing else in it: its comments and layout stay.
import { applyEdits, type Edit, findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";
import { formatHolds } from "../../playback/holds.ts";
import { replace, spaceBefore } from "../editing/scenario-text.ts";
import type { Plan } from "../plans/plan.ts";
import type { Shift } from "./recording.ts";

/** A comment, or an entry: its frames, and then its buttons with the spaces after them. */
const COMMENT_OR_ENTRY = /#[^\r\n]*|(\d+)(?:(\s*-\s*)(\d+))?(\s*:\s*\w+(?:\s*\+\s*\w+)*[ ,]*)/g;

/** One way to write a shift. */
export interface Rewrite {
  text: string;
  /** An `input` that is `@file`, and the shift to make in that file. */
  script?: { input: string; shift: Shift };
}

/** A press that is written as two entries does not grow by itself, so `fill` gives the new frames an entry. */
export function shiftScript(script: string, { after, frames, fill }: Shift): string {
  let filler = fill && frames > 0 ? `${formatHolds([{ first: after + 1, last: after + frames, buttons: fill }])} ` : "";
  const move = (frame: number, least: number): number => (frame > after ? Math.max(frame + frames, least) : frame);
  return script.replace(COMMENT_OR_ENTRY, (entry, from?: string, dash?: string, to?: string, buttons?: string) => {
    if (!from) return entry;
    const [first, last] = [move(Number(from), after + 1), move(Number(to ?? from), after)];
    const inFront = Number(from) === after + 1 ? filler : "";
    if (inFront) filler = "";
    return last < first ? "" : `${inFront}${first}${to ? `${dash}${last}` : ""}${buttons}`;
  });
}

/** The ways in which the shift might be written, the tidiest first. It is for the caller to see which one is right. */
export function rewriteScenario(text: string, plan: Plan, shift: Shift): Rewrite[] {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const find = (...path: JSONPath): Node | undefined => root && findNodeAtLocation(root, path);
  const snapshots = find("snapshots")?.children;
  if (snapshots) {
    const moved = snapshots.filter(({ value }) => value > shift.after);
    return [
      shiftInput(
        text,
        find("input"),
        shift,
        moved.map((node) => replace(node, node.value + shift.frames)),
      ),
    ];
  }
  const nearby = stepsFrom(plan, shift.after).map(({ index, start }) => ({ node: find("steps", index), index, start }));
  const changed = nearby.flatMap(({ index, start }): Rewrite[] => {
    const [wait, input] = [find("steps", index, "wait"), find("steps", index, "input")];
    if (wait) return [{ text: applyEdits(text, [replace(wait, wait.value + shift.frames)]) }];
    return input ? [shiftInput(text, input, { ...shift, after: Math.max(shift.after - start, 0) })] : [];
  });
  const added = nearby.flatMap(({ node }) => (node ? { text: insertWait(text, node, shift.frames) } : []));
  return [...changed, ...added];
}

/** The step that plays the frame after this one, and the next: the pause after a press can belong to either. */
function stepsFrom({ actions }: Plan, frame: number): { index: number; start: number }[] {
  const starts = new Map<number, number>();
  let [played, first] = [0, 0];
  for (const action of actions) {
    const index = (action.step ?? 1) - 1;
    starts.set(index, starts.get(index) ?? played);
    if (played <= frame) first = index;
    if (action.kind === "play") played += action.frames;
  }
  return [...starts].slice(first, first + 2).map(([index, start]) => ({ index, start }));
}

function shiftInput(text: string, input: Node | undefined, shift: Shift, edits: Edit[] = []): Rewrite {
  if (input?.value.trim().startsWith("@"))
    return { text: applyEdits(text, edits), script: { input: input.value, shift } };
  return { text: applyEdits(text, input ? [...edits, replace(input, shiftScript(input.value, shift))] : edits) };
}

function insertWait(text: string, step: Node, frames: number): string {
  return applyEdits(text, [
    { offset: step.offset, length: 0, content: `{ "wait": ${frames} },${spaceBefore(text, step)}` },
  ]);
}
