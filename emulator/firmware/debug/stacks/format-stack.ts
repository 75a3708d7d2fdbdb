import { type Call, type CallStack, quotable, quoteAuthorsLine } from "../../../board/call-stack.ts";
import { hex } from "../../../board/wording.ts";
import { baseName } from "../source-paths.ts";

/** The longest cycle of functions that is recognised as recursion. */
const MAX_PERIOD = 8;
const MIN_REPEATS = 3;
const MAX_LINES = 30;
const LAST_LINES = 8;
const LEFT_BY = { interrupt: ", interrupted", "tail call": ", by a tail call" };

/** A message with its stack below it, and then the author's line if that is at hand. */
export function withStack(message: string, calls: CallStack): string {
  const lines = foldRecursion(calls.map(formatCall));
  const left = lines.length - MAX_LINES;
  if (left > 1) lines.splice(MAX_LINES - LAST_LINES, left, `… ${left} more`);
  return [message, ...lines.map((line) => `    ${line}`), quoteAuthorsLine(calls)].filter(Boolean).join("\n");
}

function formatCall({ address, name, file, line, leftBy }: Call): string {
  const place = file ? ` (${baseName(file)}:${line})` : "";
  return quotable(`at ${name ?? hex(address)}${place}${leftBy ? LEFT_BY[leftBy] : ""}`, Infinity);
}

function foldRecursion(lines: readonly string[]): string[] {
  const folded: string[] = [];
  for (let start = 0; start < lines.length; ) {
    const { period, repeats } = findCycle(lines, start);
    folded.push(...lines.slice(start, start + period));
    if (repeats > 1) folded.push(`… ${period === 1 ? "that call" : `those ${period} calls`} ${repeats - 1} more times`);
    start += period * repeats;
  }
  return folded;
}

function findCycle(lines: readonly string[], start: number): { period: number; repeats: number } {
  for (let period = 1; period <= MAX_PERIOD; period++) {
    let end = start + period;
    while (end < lines.length && lines[end] === lines[end - period]) end++;
    const repeats = Math.floor((end - start) / period);
    if (repeats >= MIN_REPEATS) return { period, repeats };
  }
  return { period: 1, repeats: 1 };
}
