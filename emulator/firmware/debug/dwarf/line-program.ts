/** `.debug_line` (DWARF 5, section 6.2): a unit's list of files, and a program whose run gives each address its line. */
import { ByteReader, damaged } from "../elf/byte-reader.ts";
import type { ElfFile } from "../elf/elf-file.ts";
import type { Range } from "../sorted-search.ts";
import { joinPaths } from "../source-paths.ts";
import { readValue, readVersion } from "./forms.ts";
import { isLinked } from "./linking.ts";

const DW_LNCT_PATH = 1;
const DW_LNCT_DIRECTORY_INDEX = 2;
const DW_LNE_END_SEQUENCE = 1;
const DW_LNE_SET_ADDRESS = 2;

/** DW_LNS_* */
enum Opcode {
  Extended,
  Copy,
  AdvancePc,
  AdvanceLine,
  SetFile,
  NegateStmt = 6,
  ConstAddPc = 8,
  FixedAdvancePc,
}

export interface SourceLine {
  /** The path that the compiler saw, with forward slashes. */
  readonly file: string;
  readonly line: number;
}

/** The code of a line. It is empty where the line's work is done by the instructions of the next row. */
export interface LineRow extends SourceLine, Range {
  /** Whether a statement begins here, rather than goes on after instructions of another. */
  readonly isStatement: boolean;
}

interface FileName {
  readonly name: string;
  readonly folder: number;
}

export class LineProgram {
  private readonly folders: string[];
  private readonly names: (FileName | undefined)[];
  private readonly paths: (string | undefined)[] = [];
  private readonly code: ByteReader;
  private readonly instructionBytes: number;
  private readonly startsAsStatement: boolean;
  private readonly lineBase: number;
  private readonly lineRange: number;
  /** For each standard opcode, from 1. */
  private readonly operandCounts: Uint8Array;
  private decoded: LineRow[] | undefined;

  constructor(
    elf: ElfFile,
    offset: number,
    private readonly workingFolder: string,
  ) {
    this.code = new ByteReader(elf.section(".debug_line"), offset).record();
    const version = readVersion(this.code);
    if (version === 5) this.code.skip(2); // address_size, segment_selector_size
    const header = this.code.record();
    this.instructionBytes = header.u8();
    if (version >= 4) header.skip(1); // maximum_operations_per_instruction
    this.startsAsStatement = header.u8() !== 0;
    this.lineBase = (header.u8() << 24) >> 24;
    this.lineRange = header.u8();
    if (this.lineRange === 0) throw damaged(header.section, "has a line range of 0");
    this.operandCounts = header.block(header.u8() - 1);
    if (version === 5) {
      this.folders = readDescribedNames(header, elf).map(({ name }) => name);
      this.names = readDescribedNames(header, elf);
    } else {
      this.folders = ["", ...readUntilEmpty(header, (name) => name)];
      this.names = [undefined, ...readUntilEmpty(header, (name) => readFileName(header, name))];
    }
  }

  /** The unit's source file, and the headers that it uses. */
  get files(): string[] {
    return this.names.flatMap((_, index) => this.file(index) ?? []);
  }

  /** Sorted by address. */
  get rows(): readonly LineRow[] {
    this.decoded ??= this.run().sort((a, b) => a.start - b.start || a.end - b.end);
    return this.decoded;
  }

  file(index: number): string | undefined {
    const file = this.names[index];
    if (!file) return undefined;
    // Folder 0 of DWARF 5 is the working folder itself, and must not be joined to it again if it is relative.
    const folder = file.folder === 0 ? "" : (this.folders[file.folder] ?? "");
    this.paths[index] ??= joinPaths(this.workingFolder, folder, file.name);
    return this.paths[index];
  }

  private run(): LineRow[] {
    const rows: LineRow[] = [];
    const reader = new ByteReader(this.code.section, this.code.offset, this.code.end);
    while (!reader.isDone) {
      const sequence = this.runSequence(reader);
      if (sequence.length > 0 && isLinked(sequence[0].start)) for (const row of sequence) rows.push(row);
    }
    return rows;
  }

  private runSequence(reader: ByteReader): LineRow[] {
    const { instructionBytes, lineBase, lineRange, operandCounts } = this;
    const firstSpecial = operandCounts.length + 1;
    const rows: (LineRow & { end: number })[] = [];
    let [address, file, line, isStatement] = [0, 1, 1, this.startsAsStatement];
    const endRow = (): void => {
      if (rows.length > 0) rows[rows.length - 1].end = address;
    };
    const addRow = (): void => {
      endRow();
      rows.push({ start: address, end: address, file: this.file(file) ?? "", line, isStatement });
    };
    const advance = (opcode: number): void => {
      address += Math.floor((opcode - firstSpecial) / lineRange) * instructionBytes;
    };
    for (;;) {
      const opcode = reader.u8();
      if (opcode >= firstSpecial) {
        advance(opcode);
        line += lineBase + ((opcode - firstSpecial) % lineRange);
        addRow();
      } else if (opcode === Opcode.Extended) {
        const operands = reader.part(reader.uleb());
        const extended = operands.u8();
        if (extended === DW_LNE_END_SEQUENCE) break;
        if (extended === DW_LNE_SET_ADDRESS) address = operands.u32();
      } else if (opcode === Opcode.Copy) addRow();
      else if (opcode === Opcode.AdvancePc) address += reader.uleb() * instructionBytes;
      else if (opcode === Opcode.AdvanceLine) line += reader.sleb();
      else if (opcode === Opcode.SetFile) file = reader.uleb();
      else if (opcode === Opcode.NegateStmt) isStatement = !isStatement;
      else if (opcode === Opcode.ConstAddPc) advance(255);
      else if (opcode === Opcode.FixedAdvancePc) address += reader.u16();
      else for (let count = operandCounts[opcode - 1]; count > 0; count--) reader.uleb();
    }
    endRow();
    return rows;
  }
}

function readUntilEmpty<Item>(reader: ByteReader, readRest: (name: string) => Item): Item[] {
  const items: Item[] = [];
  for (let name = reader.string(); name; name = reader.string()) items.push(readRest(name));
  return items;
}

/** The folder is followed by a time and a size, which gcc leaves at 0. */
function readFileName(reader: ByteReader, name: string): FileName {
  const [folder] = [reader.uleb(), reader.uleb(), reader.uleb()];
  return { name, folder };
}

/** A table of DWARF 5, which starts by saying what its columns are. */
function readDescribedNames(reader: ByteReader, elf: ElfFile): FileName[] {
  const columns = Array.from({ length: reader.u8() }, () => ({ content: reader.uleb(), form: reader.uleb() }));
  const count = reader.uleb();
  if (count > reader.end - reader.offset) throw damaged(reader.section, "is cut short");
  return Array.from({ length: count }, () => {
    const row = new Map(columns.map(({ content, form }) => [content, readValue(reader, form, elf)]));
    return { name: String(row.get(DW_LNCT_PATH) ?? ""), folder: Number(row.get(DW_LNCT_DIRECTORY_INDEX) ?? 0) };
  });
}
