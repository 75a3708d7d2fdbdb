import type { FirmwareBundle, SymbolFile } from "../../board/game-bundle.ts";
import { RAM_BYTES, RAM_START } from "../bus/memory.ts";
import { CallFrames, type FrameLayout } from "./dwarf/call-frames.ts";
import { Attribute } from "./dwarf/codes.ts";
import { DebugInfo, type Unit } from "./dwarf/debug-info.ts";
import { type FunctionCode, innermostAt, readFunctions } from "./dwarf/functions.ts";
import type { SourceLine } from "./dwarf/line-program.ts";
import { rangesOf } from "./dwarf/ranges.ts";
import { demangle } from "./elf/demangle.ts";
import { ElfFile } from "./elf/elf-file.ts";
import { type ElfSymbol, readSymbolTable } from "./elf/symbol-table.ts";
import { Globals } from "./globals.ts";
import { type Range, rangeAt } from "./sorted-search.ts";
import { joinPaths, ownFiles } from "./source-paths.ts";

/** A function as the linker knows it. */
export interface LinkedFunction extends Range {
  readonly name: string;
}

/** A function, and the line that it has got to. */
export interface Place extends Partial<SourceLine> {
  readonly name: string | undefined;
}

const opened = new WeakMap<SymbolFile, Symbols>();

/** The symbols of a game that has them. Callers share what has been read so far. */
export function symbolsOf({ symbols: file }: Pick<FirmwareBundle, "symbols">): Symbols | undefined {
  if (!file) return undefined;
  if (!opened.has(file)) opened.set(file, new Symbols(new ElfFile(file.name, file.bytes)));
  return opened.get(file);
}

/**
 * What an ELF file says about its program. Each part is read when it is first needed, so any method may throw the
 * `InputError` that says that the file is damaged.
 */
export class Symbols {
  private readonly unitFunctions = new Map<Unit, FunctionCode[]>();
  private readonly parts: Parts = {
    table: once(() => readSymbolTable(this.elf)),
    functions: once(() => listFunctions(this.parts.table())),
    info: once(() => new DebugInfo(this.elf)),
    unitRanges: once(() => listUnitRanges(this.units)),
    callFrames: once(() => new CallFrames(this.elf.section(".debug_frame"))),
    ownFiles: once(() => ownFiles([...new Set(this.units.flatMap((unit) => unit.lines?.files ?? []))])),
    globals: once(() => new Globals([this.ownUnits, this.units.filter((unit) => !this.isOwnUnit(unit))])),
  };

  constructor(readonly elf: ElfFile) {}

  /** False if the file has been stripped. */
  get hasNames(): boolean {
    return this.elf.section(".symtab").bytes.length > 0;
  }

  /** False after a build without `-g`, which has only the names of its functions. */
  get hasLines(): boolean {
    return this.ownUnits.length > 0;
  }

  get units(): readonly Unit[] {
    return this.parts.info().units;
  }

  /** Where the global variables end, and the heap starts. */
  get variablesEnd(): number {
    const end = Math.max(0, ...[".data", ".bss"].map((name) => this.elf.endOf(name)));
    return end >= RAM_START && end < RAM_START + RAM_BYTES ? end : 0;
  }

  /** The files that the game's author wrote. */
  get ownFiles(): ReadonlySet<string> {
    return this.parts.ownFiles();
  }

  get globals(): Globals {
    return this.parts.globals();
  }

  /** Sorted by address. */
  get functions(): readonly LinkedFunction[] {
    return this.parts.functions();
  }

  /** The address of a function, by the linker's name for it. */
  addressOf(name: string): number | undefined {
    return this.parts.table().find((symbol) => symbol.name === name)?.address;
  }

  functionAt(address: number): LinkedFunction | undefined {
    return rangeAt(this.functions, address);
  }

  frameLayoutAt(address: number): FrameLayout | undefined {
    return this.parts.callFrames().layoutAt(address);
  }

  functionsOf(unit: Unit): readonly FunctionCode[] {
    const functions = this.unitFunctions.get(unit) ?? readFunctions(unit);
    this.unitFunctions.set(unit, functions);
    return functions;
  }

  /** The most deeply inlined function that has code here. */
  codeAt(address: number): FunctionCode | undefined {
    const unit = this.unitAt(address);
    return unit && innermostAt(this.functionsOf(unit), address);
  }

  lineAt(address: number): SourceLine | undefined {
    const row = rangeAt(this.unitAt(address)?.lines?.rows ?? [], address);
    return row?.line ? { file: row.file, line: row.line } : undefined;
  }

  /** The function that has this instruction, and then each that it is inlined into. Never empty. */
  placesAt(address: number): Place[] {
    const places: Place[] = [];
    let line = this.lineAt(address);
    for (let code = this.codeAt(address); code; line = code.callSite, code = code.caller) {
      places.push({ name: code.name || this.functionAt(address)?.name, ...line });
    }
    return places.length > 0 ? places : [{ name: this.functionAt(address)?.name, ...line }];
  }

  get ownUnits(): Unit[] {
    return this.units.filter((unit) => this.isOwnUnit(unit));
  }

  /** A sketch is compiled from a copy, so its unit is known by the `.ino` file that it has lines of. */
  private isOwnUnit({ root, lines }: Unit): boolean {
    const path = joinPaths(root.text(Attribute.CompDir) ?? "", root.name ?? "");
    return (
      this.ownFiles.has(path) ||
      (lines?.files.some((file) => this.ownFiles.has(file) && !/\.h\w*$/i.test(file)) ?? false)
    );
  }

  private unitAt(address: number): Unit | undefined {
    return rangeAt(this.parts.unitRanges(), address)?.unit;
  }
}

interface Parts {
  table(): ElfSymbol[];
  functions(): LinkedFunction[];
  info(): DebugInfo;
  unitRanges(): (Range & { unit: Unit })[];
  callFrames(): CallFrames;
  ownFiles(): Set<string>;
  globals(): Globals;
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

/** Of several names for one address the strong one is taken: the others are defaults, such as unused handlers. */
function listFunctions(table: readonly ElfSymbol[]): LinkedFunction[] {
  const sorted = table
    .toSorted((a, b) => a.address - b.address || Number(a.isWeak) - Number(b.isWeak) || b.size - a.size)
    .filter(({ address }, index, all) => address !== all[index - 1]?.address);
  // Assembly routines often give no size.
  return sorted.map(({ name, address, size }, index) => ({
    start: address,
    end: size > 0 ? address + size : (sorted[index + 1]?.address ?? address + 2),
    get name(): string {
      return demangle(name);
    },
  }));
}

/** Every unit that uses an inline function claims the one copy that was kept, which is the first unit's. */
function listUnitRanges(units: readonly Unit[]): (Range & { unit: Unit })[] {
  return units
    .flatMap((unit) => rangesOf(unit.root).map((range) => ({ ...range, unit })))
    .sort((a, b) => a.start - b.start)
    .filter(({ start }, index, all) => start !== all[index - 1]?.start);
}
