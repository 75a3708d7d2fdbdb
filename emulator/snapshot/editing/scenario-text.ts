// Replaces what a scenario plays, in its own text: the other keys stay as they are, and so do the comments of the
// steps that are kept.
import { applyEdits, createScanner, type Edit, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { formatJson, type Scenario, type Step } from "../scenario.ts";

const COMMENT = /\/\/[^\r\n]*|\/\*.*?\*\//gs;

/** A new step, or the index of one that the scenario has. */
export type StepItem = Step | number;

/** Replaces the steps of a scenario that has some. */
export function withSteps(text: string, items: readonly StepItem[]): string {
  const list = findKey(text, "steps") as Node;
  const nodes = list.children ?? [];
  /** The comments between a step and the next: those on its own line, and the others. */
  const commentsAfter = (index: number): string[][] => {
    const start = index < 0 ? list.offset + 1 : nodes[index].offset + nodes[index].length;
    const gap = text.slice(start, nodes[index + 1]?.offset ?? list.offset + list.length - 1);
    const comments = [...gap.matchAll(COMMENT)];
    const lineEnd = index < 0 ? 0 : gap.search(/\n|$/);
    return [true, false].map((isOnLine) =>
      comments.flatMap((found) => (found.index < lineEnd === isOnLine ? found[0] : [])),
    );
  };
  const lines = items.flatMap((item, position) => {
    const comma = position < items.length - 1 ? "," : "";
    if (typeof item !== "number") return formatJson(item) + comma;
    const { offset, length } = nodes[item];
    return [
      ...commentsAfter(item - 1)[1],
      [text.slice(offset, offset + length) + comma, ...commentsAfter(item)[0]].join(" "),
    ];
  });
  return applyEdits(text, [replaceList(text, list, [...lines, ...commentsAfter(nodes.length - 1)[1]])]);
}

/** Replaces the `input` and `snapshots` of the short form, with new ones or with steps. */
export function withRecording(
  text: string,
  { input, snapshots, steps }: Pick<Scenario, "input" | "snapshots" | "steps">,
): string {
  const [script, frames] = [findKey(text, "input"), findKey(text, "snapshots") as Node];
  if (!steps) {
    const { offset } = frames.parent as Node;
    const added = {
      offset,
      length: 0,
      content: `"input": ${formatJson(input)},${spaceBefore(text, frames.parent as Node)}`,
    };
    return applyEdits(text, [script ? replace(script, input) : added, replace(frames, snapshots)]);
  }
  // The later key becomes the steps, since the earlier has a comma after it that can go with it.
  const [later, earlier] = script && script.offset > frames.offset ? [script, frames] : [frames, script];
  const lines = steps.map((step, index) => formatJson(step) + (index < steps.length - 1 ? "," : ""));
  const edits = [replace(later.parent?.children?.[0] as Node, "steps"), replaceList(text, later, lines)];
  return applyEdits(text, earlier ? [removeProperty(text, earlier.parent as Node), ...edits] : edits);
}

function removeProperty(text: string, { offset, length }: Node): Edit {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  const afterComma = scanner.getPosition();
  return { offset, length: afterComma + text.slice(afterComma).search(/\S/) - offset, content: "" };
}

function findKey(text: string, key: keyof Scenario): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, [key]);
}

export function replace({ offset, length }: Node, value: unknown): Edit {
  return { offset, length, content: formatJson(value) };
}

/** The line end and the indent in front of a node that starts its line, or else a space. */
export function spaceBefore(text: string, { offset }: Node): string {
  const lineStart = text.lastIndexOf("\n", offset);
  const indent = text.slice(lineStart + 1, offset);
  return lineStart < 0 || indent.trim() ? " " : `${text[lineStart - 1] === "\r" ? "\r" : ""}\n${indent}`;
}

function replaceList(text: string, list: Node, lines: readonly string[]): Edit {
  const onNewLine = (node?: Node): string | undefined => node && spaceBefore(text, node).match(/^\r?\n.*/)?.[0];
  const outer = onNewLine(list.parent) ?? "\n";
  const inner = onNewLine(list.children?.[0]) ?? `${outer}  `;
  return {
    offset: list.offset,
    length: list.length,
    content: `[${lines.map((line) => inner + line).join("")}${outer}]`,
  };
}
