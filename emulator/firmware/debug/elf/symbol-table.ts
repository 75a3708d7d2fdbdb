import { ByteReader } from "./byte-reader.ts";
import type { ElfFile } from "./elf-file.ts";

const STT_FUNC = 2;
const STB_WEAK = 2;
const SHN_UNDEF = 0;

export interface ElfSymbol {
  /** As the linker knows it, so mangled if it is C++. */
  readonly name: string;
  /** Without the Thumb bit. */
  readonly address: number;
  readonly size: number;
  readonly isWeak: boolean;
}

/** The linker's functions, which a build without `-g` has too. */
export function readSymbolTable(elf: ElfFile): ElfSymbol[] {
  const names = elf.section(".strtab");
  const symbols: ElfSymbol[] = [];
  for (const reader = new ByteReader(elf.section(".symtab")); !reader.isDone; ) {
    const [nameOffset, value, size, info] = [reader.u32(), reader.u32(), reader.u32(), reader.u16() & 0xff];
    if (reader.u16() === SHN_UNDEF || (info & 0xf) !== STT_FUNC) continue;
    symbols.push({
      name: new ByteReader(names, nameOffset).string(),
      address: value - (value & 1),
      size,
      isWeak: info >> 4 === STB_WEAK,
    });
  }
  return symbols;
}
