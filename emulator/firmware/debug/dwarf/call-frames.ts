/** `.debug_frame` (DWARF 5, section 6.4): for each address, where its function has put its caller's registers. */
import { ByteReader, type Section } from "../elf/byte-reader.ts";
import { type Range, rangeAt } from "../sorted-search.ts";
import { isLinked } from "./linking.ts";

const CIE_ID = 0xffff_ffff;

/** DW_CFA_*. The first three keep an operand in their low six bits. */
enum Opcode {
  AdvanceLoc = 0x40,
  Offset = 0x80,
  Restore = 0xc0,
  Nop = 0,
  AdvanceLoc1 = 2,
  AdvanceLoc2,
  AdvanceLoc4,
  OffsetExtended,
  RestoreExtended,
  Undefined,
  SameValue,
  RememberState = 0x0a,
  RestoreState,
  DefCfa,
  DefCfaRegister,
  DefCfaOffset,
  OffsetExtendedSf = 0x11,
}

/** The frame's address, or CFA, is SP as it was before the call. */
export interface FrameLayout {
  /** The CFA is this register plus `offset`. */
  register: number;
  offset: number;
  /** Where registers are saved, from the CFA. The others are as the caller left them. */
  saved: Map<number, number>;
}

/** An FDE: the rules of one function. They follow those of the CIE at `commonOffset`, which functions share. */
interface Description extends Range {
  readonly commonOffset: number;
  readonly instructions: ByteReader;
}

export class CallFrames {
  private readonly descriptions: Description[] = [];

  constructor(private readonly section: Section) {
    for (const reader = new ByteReader(section); !reader.isDone; ) {
      const record = reader.record();
      const commonOffset = record.isDone ? CIE_ID : record.u32();
      if (commonOffset === CIE_ID) continue;
      const start = (record.u32() & ~1) >>> 0;
      if (isLinked(start))
        this.descriptions.push({ start, end: start + record.u32(), commonOffset, instructions: record });
    }
    this.descriptions.sort((a, b) => a.start - b.start);
  }

  /** Undefined where nothing is recorded, or the record uses a rule that compilers do not write for Thumb. */
  layoutAt(address: number): FrameLayout | undefined {
    const description = rangeAt(this.descriptions, address);
    if (!description) return undefined;
    const common = new ByteReader(this.section, description.commonOffset).record();
    common.skip(4); // CIE_id
    const version = common.u8();
    const augmentation = common.string();
    if (augmentation !== "") return undefined;
    if (version >= 4) common.skip(2); // address_size, segment_selector_size
    const program = new LayoutProgram(common.uleb(), common.sleb(), address - description.start);
    common.uleb(); // return_address_register
    const { offset, end } = description.instructions;
    return program.run(common) && program.run(new ByteReader(this.section, offset, end)) ? program.layout : undefined;
  }
}

class LayoutProgram {
  layout: FrameLayout = { register: 0, offset: 0, saved: new Map() };
  private readonly remembered: FrameLayout[] = [];

  /** `distance` is how far the address is into its function. */
  constructor(
    private readonly codeFactor: number,
    private readonly dataFactor: number,
    private distance: number,
  ) {}

  /** Returns whether every instruction was understood. */
  run(reader: ByteReader): boolean {
    while (!reader.isDone && this.distance >= 0) {
      const byte = reader.u8();
      if (!this.execute(byte & 0xc0 || byte, byte & 0x3f, reader)) return false;
    }
    return true;
  }

  private execute(opcode: Opcode, operand: number, reader: ByteReader): boolean {
    const { layout, codeFactor, dataFactor } = this;
    const { saved } = layout;
    switch (opcode) {
      case Opcode.AdvanceLoc:
        this.distance -= operand * codeFactor;
        return true;
      case Opcode.AdvanceLoc1:
      case Opcode.AdvanceLoc2:
      case Opcode.AdvanceLoc4:
        this.distance -= reader.unsigned(1 << (opcode - Opcode.AdvanceLoc1)) * codeFactor;
        return true;
      case Opcode.Offset:
      case Opcode.OffsetExtended:
      case Opcode.OffsetExtendedSf: {
        const register = opcode === Opcode.Offset ? operand : reader.uleb();
        saved.set(register, (opcode === Opcode.OffsetExtendedSf ? reader.sleb() : reader.uleb()) * dataFactor);
        return register < 16;
      }
      case Opcode.Restore:
      case Opcode.RestoreExtended:
      case Opcode.Undefined:
      case Opcode.SameValue:
        saved.delete(opcode === Opcode.Restore ? operand : reader.uleb());
        return true;
      case Opcode.RememberState:
        this.remembered.push({ ...layout, saved: new Map(saved) });
        return true;
      case Opcode.RestoreState:
        this.layout = this.remembered.pop() ?? layout;
        return true;
      case Opcode.DefCfa:
      case Opcode.DefCfaRegister:
      case Opcode.DefCfaOffset:
        if (opcode !== Opcode.DefCfaOffset) layout.register = reader.uleb();
        if (opcode !== Opcode.DefCfaRegister) layout.offset = reader.uleb();
        return true;
      default:
        return opcode === Opcode.Nop;
    }
  }
}
