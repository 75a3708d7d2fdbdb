import type { SymbolFile } from "../../board/game-bundle.ts";
import { type Coverage, fileOf } from "../../formats/coverage.ts";
import type { FunctionCode } from "./dwarf/functions.ts";
import type { SourceLine } from "./dwarf/line-program.ts";
import type { Range } from "./sorted-search.ts";
import type { Symbols } from "./symbols.ts";

/** The code that a line has become, in all its inlined copies. */
interface LineCode extends SourceLine {
  readonly ranges: Range[];
  /** Where its statements begin. */
  readonly statements: Range[];
}

/**
 * Turns the instructions that a run has reached into the author's lines and functions.
 *
 * A line has run if one of its statements has begun and one of its instructions has run. Neither is enough in optimised
 * code, which moves instructions out of a branch, and begins a statement that it has removed at the next one's address.
 */
export class LineCoverage {
  private readonly lines = new Map<string, LineCode>();
  private readonly functions: (LineCode & { name: string })[] = [];

  constructor(
    private readonly symbols: Symbols,
    private readonly sources: SymbolFile["sources"],
  ) {
    for (const unit of symbols.ownUnits) {
      for (const row of unit.lines?.rows ?? []) {
        const code = this.codeOf(row);
        if (row.end > row.start) code?.ranges.push(row);
        if (row.isStatement) code?.statements.push({ start: row.start, end: Math.max(row.end, row.start + 2) });
      }
      for (const code of symbols.functionsOf(unit)) this.addFunction(code);
    }
  }

  /** Takes what `readReached` gives, for each machine of one run. */
  measure(reached: readonly Uint8Array[]): Coverage {
    const hasRun = ({ start, end }: Range): boolean =>
      reached.some((marks) => marks.subarray(start >> 1, end >> 1).some(Boolean));
    const isCovered = ({ ranges, statements }: LineCode): boolean =>
      ranges.some(hasRun) && (statements.length === 0 || statements.some(hasRun));
    const coverage: Coverage = new Map();
    const pathOf = ({ file }: SourceLine): string => this.sources.get(file)?.path ?? file;
    for (const code of this.lines.values()) {
      if (code.ranges.length > 0) fileOf(coverage, pathOf(code)).lines.set(code.line, isCovered(code));
    }
    for (const code of this.functions) {
      const { functions } = fileOf(coverage, pathOf(code));
      // Overloads share a name.
      const name =
        (functions.get(code.name)?.line ?? code.line) === code.line ? code.name : `${code.name}:${code.line}`;
      functions.set(name, { line: code.line, hasRun: functions.get(name)?.hasRun || isCovered(code) });
    }
    return coverage;
  }

  private addFunction(code: FunctionCode): void {
    const { declaration, callSite, ranges } = code;
    if (declaration && this.symbols.ownFiles.has(declaration.file) && !code.isArtificial) {
      this.functions.push({ ...declaration, name: code.name, ranges: [...ranges], statements: [] });
    }
    // A line that only calls an inlined function has no instruction of its own.
    if (callSite) this.codeOf(callSite)?.ranges.push(...ranges);
    for (const inlined of code.inlined) this.addFunction(inlined);
  }

  private codeOf({ file, line }: SourceLine): LineCode | undefined {
    if (line <= 0 || !this.symbols.ownFiles.has(file)) return undefined;
    const key = `${line} ${file}`;
    const code = this.lines.get(key) ?? { file, line, ranges: [], statements: [] };
    this.lines.set(key, code);
    return code;
  }
}
