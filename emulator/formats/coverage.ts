/** Which lines and functions of a game's source have run, by the path of each file. */
export type Coverage = Map<string, FileCoverage>;

export interface FileCoverage {
  /** Whether each line that has code has run. */
  readonly lines: Map<number, boolean>;
  readonly functions: Map<string, { readonly line: number; readonly hasRun: boolean }>;
}

export interface Share {
  readonly run: number;
  readonly all: number;
}

export function fileOf(coverage: Coverage, path: string): FileCoverage {
  const file = coverage.get(path) ?? { lines: new Map(), functions: new Map() };
  coverage.set(path, file);
  return file;
}

export function addCoverage(total: Coverage, more: Coverage): void {
  for (const [path, { lines, functions }] of more) {
    const file = fileOf(total, path);
    for (const [line, hasRun] of lines) file.lines.set(line, file.lines.get(line) || hasRun);
    for (const [name, { line, hasRun }] of functions) {
      file.functions.set(name, { line, hasRun: file.functions.get(name)?.hasRun || hasRun });
    }
  }
}

export function sharesOf({ lines, functions }: FileCoverage): { lines: Share; functions: Share } {
  const share = (runs: boolean[]): Share => ({ run: runs.filter(Boolean).length, all: runs.length });
  return { lines: share([...lines.values()]), functions: share([...functions.values()].map(({ hasRun }) => hasRun)) };
}

export function sortedFiles(coverage: Coverage): [string, FileCoverage][] {
  return [...coverage].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The tracefile that `genhtml`, Codecov and editors read. */
export function formatLcov(coverage: Coverage): string {
  const records = sortedFiles(coverage).flatMap(([path, file]) => {
    // A comma would end the name, as in `operator,` or `Pair<int, int>`.
    const functions = [...file.functions]
      .map(([name, one]) => ({ name: name.replaceAll(",", ";"), ...one }))
      .sort((a, b) => a.line - b.line);
    const shares = sharesOf(file);
    return [
      "TN:",
      `SF:${path}`,
      ...functions.map(({ name, line }) => `FN:${line},${name}`),
      ...functions.map(({ name, hasRun }) => `FNDA:${Number(hasRun)},${name}`),
      `FNF:${shares.functions.all}`,
      `FNH:${shares.functions.run}`,
      ...[...file.lines].sort(([a], [b]) => a - b).map(([line, hasRun]) => `DA:${line},${Number(hasRun)}`),
      `LF:${shares.lines.all}`,
      `LH:${shares.lines.run}`,
      "end_of_record",
    ];
  });
  return records.map((record) => `${record.replace(/\p{Cc}/gu, " ")}\n`).join("");
}
