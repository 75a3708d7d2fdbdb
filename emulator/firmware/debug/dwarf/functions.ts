import type { Range } from "../sorted-search.ts";
import { Attribute, Tag } from "./codes.ts";
import type { Entry, Unit } from "./debug-info.ts";
import type { SourceLine } from "./line-program.ts";
import { rangesOf } from "./ranges.ts";

/** The code of a function, or one inlined copy of it. */
export class FunctionCode {
  readonly inlined: FunctionCode[] = [];
  private knownName: string | undefined;

  constructor(
    private readonly entry: Entry,
    readonly ranges: readonly Range[],
    /** What it is inlined into. */
    readonly caller: FunctionCode | undefined,
  ) {}

  /** Such as `Gamebuino_Meta::Image::drawImage`. */
  get name(): string {
    this.knownName ??= this.entry.path.join("::");
    return this.knownName;
  }

  /** Whether the compiler made it up, as it does the function that runs a file's constructors. */
  get isArtificial(): boolean {
    return this.entry.holderOf(Attribute.Artificial) !== undefined;
  }

  get declaration(): SourceLine | undefined {
    return this.sourceLine(Attribute.DeclFile, Attribute.DeclLine);
  }

  /** The line of `caller` that it stands for. */
  get callSite(): SourceLine | undefined {
    return this.sourceLine(Attribute.CallFile, Attribute.CallLine);
  }

  private sourceLine(fileAttribute: Attribute, lineAttribute: Attribute): SourceLine | undefined {
    const holder = this.entry.holderOf(fileAttribute);
    const file = holder?.unit.lines?.file(holder.number(fileAttribute) ?? -1);
    const line = this.entry.holderOf(lineAttribute)?.number(lineAttribute);
    return file && line ? { file, line } : undefined;
  }
}

/** The functions of a unit that are in the program. */
export function readFunctions(unit: Unit): FunctionCode[] {
  const functions: FunctionCode[] = [];
  const visit = (parent: Entry, caller: FunctionCode | undefined, isInFunction: boolean): void => {
    for (const entry of parent.children) {
      const isInlined = entry.tag === Tag.InlinedSubroutine;
      if (isInlined ? !caller : !mayHoldCode(entry.tag, isInFunction)) continue;
      if (!isInlined && entry.tag !== Tag.Subprogram) {
        visit(entry, caller, isInFunction);
        continue;
      }
      if (entry.has(Attribute.Declaration)) continue;
      const code = new FunctionCode(entry, rangesOf(entry), isInlined ? caller : undefined);
      if (code.ranges.length > 0) (code.caller?.inlined ?? functions).push(code);
      visit(entry, code.ranges.length > 0 ? code : code.caller, true);
    }
  };
  visit(unit.root, undefined, false);
  return functions;
}

/** A class only declares its methods, unless it is local to a function, as a lambda's is. */
function mayHoldCode(tag: Tag, isInFunction: boolean): boolean {
  if (tag === Tag.StructureType || tag === Tag.ClassType) return isInFunction;
  return tag === Tag.Namespace || tag === Tag.LexicalBlock || tag === Tag.Subprogram;
}

/** The most deeply inlined of these functions that has code at `address`. */
export function innermostAt(functions: readonly FunctionCode[], address: number): FunctionCode | undefined {
  const found = functions.find(({ ranges }) => ranges.some(({ start, end }) => address >= start && address < end));
  return found && (innermostAt(found.inlined, address) ?? found);
}
