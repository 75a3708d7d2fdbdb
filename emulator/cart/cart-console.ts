import type { CartBoard } from "./cart-board.ts";

/** Keeps a loop that prints without end from flooding its host. */
const MAX_CHARACTERS_PER_FRAME = 1 << 20;
const MAX_LINES_PER_FRAME = 10_000;
const SILENT_METHODS = ["clear", "count", "group", "groupEnd", "time", "timeEnd"];

type Print = (...values: unknown[]) => void;

/** A cart's `console`, which prints through the machine's `onPrint`. */
export function createConsole(board: CartBoard): Record<string, Print> {
  let frame = 0;
  let characters = 0;
  let lines = 0;
  const log: Print = (...values) => {
    if (frame !== board.frame) [frame, characters, lines] = [board.frame, 0, 0];
    if (characters > MAX_CHARACTERS_PER_FRAME || lines >= MAX_LINES_PER_FRAME) {
      board.warn("print", "the cart printed more than one frame can carry; the rest of the frame's output is dropped.");
      return;
    }
    const line = `${values.map(describe).join(" ")}\n`;
    characters += line.length;
    lines++;
    board.options.onPrint?.(line);
  };
  const assert: Print = (holds, ...values) => {
    if (!holds) log("Assertion failed", ...values);
  };
  const silent = Object.fromEntries(SILENT_METHODS.map((name) => [name, () => {}]));
  return { ...silent, log, info: log, debug: log, warn: log, error: log, trace: log, dir: log, table: log, assert };
}

function describe(value: unknown): string {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, part) => (part?.[Symbol.iterator] && typeof part === "object" ? [...part] : part));
  } catch {
    // It refers to itself, or holds a BigInt.
    return Object.prototype.toString.call(value);
  }
}
