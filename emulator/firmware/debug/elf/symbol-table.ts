import { ByteReader } from "./byte-reader.ts";
import type { ElfFile } from "./elf-file.ts";

const STT_OBJECT = 1;
const STT_FUNC = 2;
const STB_WEAK = 2;
const SHN_UNDEF = 0;

export interface ElfSymbol {
  /** As the linker knows it, so mangled if it is C++. */
  readonly name: string;
  readonly kind: "function" | "object" | "label";
  /** Without a function's Thumb bit. */
  readonly address: number;
  readonly size: number;
  readonly isWeak: boolean;
}

/** The linker's symbols, which a build without `-g` has too. */
export function readSymbolTable(elf: ElfFile): ElfSymbol[] {
  const names = elf.section(".strtab");
  const symbols: ElfSymbol[] = [];
  for (const reader = new ByteReader(elf.section(".symtab")); !reader.isDone; ) {
    const [nameOffset, value, size, info] = [reader.u32(), reader.u32(), reader.u32(), reader.u16() & 0xff];
    const type = info & 0xf;
    if (reader.u16() === SHN_UNDEF || type > STT_FUNC) continue;
    const kind = type === STT_FUNC ? "function" : type === STT_OBJECT ? "object" : "label";
    const address = kind === "function" ? value - (value & 1) : value;
    symbols.push({
      name: new ByteReader(names, nameOffset).string(),
      kind,
      address,
      size,
      isWeak: info >> 4 === STB_WEAK,
    });
  }
  return symbols;
}
