/** Which lines and functions of a game's source have run, by the path of each file. */
export type Coverage = Map<string, FileCoverage>;

export interface FileCoverage {
  /** A count for each line that has code. */
  readonly lines: Map<number, number>;
  readonly functions: Map<string, { readonly line: number; count: number }>;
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
    for (const [line, count] of lines) file.lines.set(line, (file.lines.get(line) ?? 0) + count);
    for (const [name, { line, count }] of functions) {
      file.functions.set(name, { line, count: (file.functions.get(name)?.count ?? 0) + count });
    }
  }
}

export function sharesOf({ lines, functions }: FileCoverage): { lines: Share; functions: Share } {
  const share = (counts: number[]): Share => ({ run: counts.filter((count) => count > 0).length, all: counts.length });
  return { lines: share([...lines.values()]), functions: share([...functions.values()].map(({ count }) => count)) };
}

export function sortedFiles(coverage: Coverage): [string, FileCoverage][] {
  return [...coverage].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The tracefile that `genhtml`, Codecov and editors read. */
export function formatLcov(coverage: Coverage): string {
  const records = sortedFiles(coverage).flatMap(([path, file]) => {
    // A comma would end the name, as in `operator,` or `Pair<int, int>`.
    const functions = [...file.functions]
      .map(([name, counted]) => ({ name: name.replaceAll(",", ";"), ...counted }))
      .sort((a, b) => a.line - b.line);
    const shares = sharesOf(file);
    return [
      "TN:",
      `SF:${path}`,
      ...functions.map(({ name, line }) => `FN:${line},${name}`),
      ...functions.map(({ name, count }) => `FNDA:${count},${name}`),
      `FNF:${shares.functions.all}`,
      `FNH:${shares.functions.run}`,
      ...[...file.lines].sort(([a], [b]) => a - b).map(([line, count]) => `DA:${line},${count}`),
      `LF:${shares.lines.all}`,
      `LH:${shares.lines.run}`,
      "end_of_record",
    ];
  });
  return records.map((record) => `${record.replace(/\p{Cc}/gu, " ")}\n`).join("");
}
