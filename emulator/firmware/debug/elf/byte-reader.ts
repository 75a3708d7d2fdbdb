import { InputError } from "../../../board/errors.ts";

/** A part of an ELF file, with the names that an error needs. */
export interface Section {
  readonly file: string;
  readonly name: string;
  readonly bytes: Uint8Array;
}

const MAX_LEB_BYTES = 10;
/** An initial length from here up announces 64-bit DWARF, which no compiler writes for a 32-bit chip. */
const FIRST_RESERVED_LENGTH = 0xffff_fff0;
const decoder = new TextDecoder();

export function damaged({ file, name }: Section, problem: string): InputError {
  return new InputError(`${file} is damaged: its ${name} ${problem}. Build it again.`);
}

/** Little-endian values from a section. Every read is checked, so a damaged file gives an `InputError`. */
export class ByteReader {
  private readonly bytes: Uint8Array;

  constructor(
    readonly section: Section,
    public offset: number = 0,
    readonly end: number = section.bytes.length,
  ) {
    this.bytes = section.bytes;
  }

  get isDone(): boolean {
    return this.offset >= this.end;
  }

  /** Returns where the skipped bytes start. */
  skip(count: number): number {
    const start = this.offset;
    if (!(start >= 0 && count >= 0 && start + count <= this.end)) throw damaged(this.section, "is cut short");
    this.offset += count;
    return start;
  }

  u8(): number {
    return this.bytes[this.skip(1)];
  }

  /** Exact up to 2^53. */
  unsigned(size: number): number {
    const start = this.skip(size);
    let value = 0;
    for (let at = start + size - 1; at >= start; at--) value = value * 256 + this.bytes[at];
    return value;
  }

  u16(): number {
    return this.unsigned(2);
  }

  u32(): number {
    return this.unsigned(4);
  }

  uleb(): number {
    return this.leb(false);
  }

  sleb(): number {
    return this.leb(true);
  }

  block(length: number): Uint8Array {
    return this.bytes.subarray(this.skip(length), this.offset);
  }

  string(): string {
    const terminator = this.bytes.indexOf(0, this.offset);
    if (terminator < 0) throw damaged(this.section, "is cut short");
    return decoder.decode(this.bytes.subarray(this.skip(terminator + 1 - this.offset), terminator));
  }

  /** A reader for the DWARF record that starts here with its length. This reader moves past it. */
  record(): ByteReader {
    const length = this.u32();
    if (length >= FIRST_RESERVED_LENGTH) throw damaged(this.section, "has a record of impossible length");
    return this.part(length);
  }

  /** A reader for the next `length` bytes. This reader moves past them. */
  part(length: number): ByteReader {
    return new ByteReader(this.section, this.skip(length), this.offset);
  }

  private leb(isSigned: boolean): number {
    let value = 0;
    for (let count = 0, scale = 1; count < MAX_LEB_BYTES; count++, scale *= 128) {
      const byte = this.u8();
      if (byte < 0x80) return value + (isSigned && byte & 0x40 ? byte - 0x80 : byte) * scale;
      value += (byte & 0x7f) * scale;
    }
    throw damaged(this.section, "has a number that never ends");
  }
}
