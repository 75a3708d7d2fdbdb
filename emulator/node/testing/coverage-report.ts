import { addCoverage, type Coverage, formatLcov, type Share, sharesOf, sortedFiles } from "../../formats/coverage.ts";
import type { ScenarioResult } from "../../snapshot/results.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { log } from "../terminal/log.ts";
import { formatTable, percent } from "../terminal/table.ts";

/** Writes the coverage of all the scenarios together as LCOV, and prints a row for each file. */
export function reportCoverage(results: readonly ScenarioResult[], path: string): void {
  const total: Coverage = new Map();
  for (const { coverage } of results) if (coverage) addCoverage(total, coverage);
  writeAtomically(path, formatLcov(total));
  const files = sortedFiles(total).map(([name, file]) => ({ name, ...sharesOf(file) }));
  const sum = (shares: Share[]): Share => shares.reduce((a, b) => ({ run: a.run + b.run, all: a.all + b.all }));
  if (files.length > 0) {
    const all = {
      name: "in all",
      lines: sum(files.map((file) => file.lines)),
      functions: sum(files.map((file) => file.functions)),
    };
    const rows = [...files, all].map(({ name, lines, functions }) => [
      percent(lines.run, lines.all),
      `${lines.run}/${lines.all}`,
      `${functions.run}/${functions.all}`,
      name,
    ]);
    log(formatTable([["covered", "lines", "functions", "file"], ...rows]).join("\n"));
  }
  const unmeasured = results.filter(({ coverage, unusable }) => !coverage && !unusable);
  if (unmeasured.length > 0) {
    const others = unmeasured.length > 1 ? ` and ${unmeasured.length - 1} more` : "";
    log(
      `No coverage from ${unmeasured[0].name}${others}. It needs a cart of your own that does not hang, ` +
        "or a compiled game with its .elf, built with -g.",
      "yellow",
    );
  }
  log(`Coverage: ${path}`);
}
