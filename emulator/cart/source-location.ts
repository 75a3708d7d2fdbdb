import { originalPositionFor, sourceContentFor, TraceMap } from "@jridgewell/trace-mapping";

/** What a bundled cart is called in stack traces. */
export const CART_URL: string = "gbmeta-cart";

const MAX_CALLERS = 4;
const MAX_QUOTED_WIDTH = 200;

/** The cart's line that `error` came from, quoted, and the calls that led there. Our own calls are left out. */
export function locateInSource(error: unknown, sourceMap: string, url: string): string | undefined {
  if (!(error instanceof Error) || !error.stack) return undefined;
  const map = new TraceMap(sourceMap);
  const lines: string[] = [];
  for (const call of error.stack.replaceAll(url, CART_URL).matchAll(new RegExp(`${CART_URL}:(\\d+):(\\d+)`, "g"))) {
    const place = originalPositionFor(map, { line: Number(call[1]), column: Number(call[2]) - 1 });
    if (place.source === null) continue;
    const at = `  at ${place.source}:${place.line}:${place.column + 1}`;
    if (lines.includes(at)) continue;
    lines.push(at);
    if (lines.length > 1) continue;
    const text = sourceContentFor(map, place.source)?.split(/\r\n|\r|\n/)[place.line - 1];
    if (text) lines.push(quoteLine(text, place.line, place.column));
  }
  return lines.slice(0, MAX_CALLERS + 2).join("\n") || undefined;
}

/** A numbered source line with a caret under `column`, which counts from 0. */
export function quoteLine(text: string, line: number, column: number): string {
  const start = Math.max(0, column - MAX_QUOTED_WIDTH / 2);
  const indent = text.slice(start, column).replace(/[^\t]/g, " ");
  const gutter = `    ${line}`;
  return `${gutter} | ${text.slice(start, start + MAX_QUOTED_WIDTH)}\n${" ".repeat(gutter.length)} | ${indent}^`;
}
