const MAX_QUOTED_WIDTH = 160;

/** One function on a compiled game's stack, and where it has got to. */
export interface Call {
  /** The instruction that it is at: for all but the innermost function, the call. */
  readonly address: number;
  readonly name?: string;
  /** The path that the compiler recorded, with forward slashes. */
  readonly file?: string;
  readonly line?: number;
  /** Whether the file is the author's, rather than a library's. */
  readonly isOwn?: boolean;
  /** Where the file is on this machine, and the text of the line. */
  readonly source?: { readonly path: string; readonly text: string };
  /** How it was left, other than by a call. */
  readonly leftBy?: "interrupt" | "tail call";
}

/** Innermost first. */
export type CallStack = readonly Call[];

/** The last line of a report: the innermost line that the game's author wrote, if its file is at hand. */
export function quoteAuthorsLine(calls: CallStack): string | undefined {
  const { source, line } = calls.find(({ isOwn }) => isOwn) ?? {};
  return source?.text && `  ${quotable(source.path, Infinity)}:${line} | ${source.text}`;
}

/** Finds that line again, in a message that has been through a scenario's runner. */
export function findQuotedLine(message: string): { path: string; line: number } | undefined {
  const [, path, line] = /^ +(?!at )(\S.*?):(\d+) \| /m.exec(message) ?? [];
  return path ? { path, line: Number(line) } : undefined;
}

/** Text from a game or its source, fit to show in a terminal. */
export function quotable(text: string, width: number = MAX_QUOTED_WIDTH): string {
  return text
    .trim()
    .slice(0, width)
    .replace(/\p{Cc}/gu, " ");
}
