import { unzlibSync } from "fflate";
import { InputError } from "../../../board/errors.ts";
import { BOOTLOADER_BYTES, FLASH_BYTES } from "../../bus/memory.ts";
import { ByteReader, damaged, type Section } from "./byte-reader.ts";

const MAGIC = [0x7f, 0x45, 0x4c, 0x46];
const ELFCLASS32 = 1;
const ELFDATA2LSB = 1;
const ET_EXEC = 2;
const EM_ARM = 40;
const EM_AVR = 83;
const PT_LOAD = 1;
const SHT_NOBITS = 8;
const SHF_ALLOC = 2;
const SHF_COMPRESSED = 0x800;
const ELFCOMPRESS_ZLIB = 1;
const SEGMENT_HEADER_BYTES = 32;
const SECTION_HEADER_BYTES = 40;
const MAX_SEGMENTS = 64;
const MAX_INFLATED_BYTES = 64 << 20;

/** The offset and size of each field that we read in the file's header. */
const HEADER_FIELDS = {
  EI_CLASS: [4, 1],
  EI_DATA: [5, 1],
  e_type: [16, 2],
  e_machine: [18, 2],
  e_phoff: [28, 4],
  e_shoff: [32, 4],
  e_phnum: [44, 2],
  e_shnum: [48, 2],
  e_shstrndx: [50, 2],
} as const;

export interface SectionHeader {
  readonly nameOffset: number;
  readonly type: number;
  readonly flags: number;
  readonly address: number;
  readonly offset: number;
  readonly size: number;
}

interface Segment {
  readonly offset: number;
  readonly loadAddress: number;
  readonly size: number;
}

export function isElf(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, index) => bytes[index] === byte);
}

/** A linked program for a 32-bit ARM. Only the headers are read at first. */
export class ElfFile {
  readonly headers: readonly SectionHeader[];
  private readonly whole: Section;
  private readonly segments: Segment[];
  private readonly namesIndex: number;
  private readonly sections = new Map<string, Section>();

  /** `file` is what messages call it. */
  constructor(
    readonly file: string,
    bytes: Uint8Array,
  ) {
    if (!isElf(bytes)) throw new InputError(`${file} is not an ELF file. Build it again.`);
    this.whole = { file, name: "table of contents", bytes };
    const field = (name: keyof typeof HEADER_FIELDS): number => {
      const [offset, size] = HEADER_FIELDS[name];
      return new ByteReader(this.whole, offset).unsigned(size);
    };
    const machine = field("e_machine");
    if (field("EI_CLASS") !== ELFCLASS32 || field("EI_DATA") !== ELFDATA2LSB || machine !== EM_ARM) {
      const target = machine === EM_AVR ? "an AVR, as in the older Gamebuino Classic" : "another processor";
      throw new InputError(`${file} is a program for ${target}. Build it for the Gamebuino META.`);
    }
    if (field("e_type") !== ET_EXEC) throw new InputError(`${file} is not a linked program. Give the game's .elf.`);
    if (field("e_phnum") > MAX_SEGMENTS) throw damaged(this.whole, "lists too many segments");
    const table = (start: number, count: number, size: number): number[][] => {
      const reader = new ByteReader(this.whole, start);
      return Array.from({ length: count }, () => Array.from({ length: size / 4 }, () => reader.u32()));
    };
    this.segments = table(field("e_phoff"), field("e_phnum"), SEGMENT_HEADER_BYTES)
      .filter(([type]) => type === PT_LOAD)
      .map(([, offset, , loadAddress, size]) => ({ offset, loadAddress, size }));
    this.headers = table(field("e_shoff"), field("e_shnum"), SECTION_HEADER_BYTES).map(
      ([nameOffset, type, flags, address, offset, size]) => ({ nameOffset, type, flags, address, offset, size }),
    );
    this.namesIndex = field("e_shstrndx");
  }

  /** The sections that take room in flash or RAM. */
  get allocated(): SectionHeader[] {
    return this.headers.filter(({ flags, size }) => flags & SHF_ALLOC && size > 0);
  }

  /** A section that the file lacks is empty. */
  section(name: string): Section {
    let section = this.sections.get(name);
    if (!section) {
      const header = this.headerOf(name);
      section = header ? this.contentsOf(header, name) : { file: this.file, name, bytes: new Uint8Array(0) };
      if (header && header.flags & SHF_COMPRESSED) section = inflate(section);
      this.sections.set(name, section);
    }
    return section;
  }

  /** The address after a section, or 0. */
  endOf(name: string): number {
    const header = this.headerOf(name);
    return header ? header.address + header.size : 0;
  }

  /**
   * What `objcopy -O binary` would give. This goes by section, since Arduino's linker starts the first segment at
   * address 0 with the ELF header in it.
   */
  readImage(): Uint8Array {
    const parts = this.allocated
      .filter(({ type }) => type !== SHT_NOBITS)
      .map((header) => ({ start: this.loadAddressOf(header), bytes: this.contentsOf(header, "program").bytes }));
    if (parts.length === 0) throw new InputError(`${this.file} holds no program. Give the .elf that the linker wrote.`);
    const start = parts.reduce((lowest, part) => Math.min(lowest, part.start), Infinity);
    const end = parts.reduce((highest, part) => Math.max(highest, part.start + part.bytes.length), 0);
    if (start !== BOOTLOADER_BYTES || end > FLASH_BYTES) {
      throw new InputError(
        `${this.file} is linked for 0x${start.toString(16)} to 0x${end.toString(16)}, but a META game starts at ` +
          "0x4000 and ends by 0x40000. Build it for the Gamebuino META.",
      );
    }
    const image = new Uint8Array(end - start);
    for (const part of parts) image.set(part.bytes, part.start - start);
    return image;
  }

  /** Initialised data is used in RAM, but stored in flash. */
  private loadAddressOf({ offset, size, address }: SectionHeader): number {
    const segment = this.segments.find((part) => offset >= part.offset && offset + size <= part.offset + part.size);
    return segment ? segment.loadAddress + offset - segment.offset : address;
  }

  private headerOf(name: string): SectionHeader | undefined {
    return this.headers.find((header) => this.nameOf(header) === name);
  }

  private nameOf({ nameOffset }: SectionHeader): string {
    const names = this.headers[this.namesIndex];
    if (!names) throw damaged(this.whole, "has no names");
    return new ByteReader(this.contentsOf(names, "list of sections"), nameOffset).string();
  }

  private contentsOf({ offset, size }: SectionHeader, name: string): Section {
    return { file: this.file, name, bytes: new ByteReader({ ...this.whole, name }, offset).block(size) };
  }
}

/** A section from a build with `-gz`. */
function inflate(section: Section): Section {
  const reader = new ByteReader(section);
  const [method, size] = [reader.u32(), reader.u32(), reader.u32()];
  if (method !== ELFCOMPRESS_ZLIB || size > MAX_INFLATED_BYTES) {
    throw new InputError(`${section.file} has a compressed ${section.name} that cannot be read. Build it without -gz.`);
  }
  try {
    return { ...section, bytes: unzlibSync(section.bytes.subarray(reader.offset), { out: new Uint8Array(size) }) };
  } catch {
    throw damaged(section, "does not unpack");
  }
}
