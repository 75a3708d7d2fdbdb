import { BOOTLOADER_BYTES } from "../../bus/memory.ts";

/** The linker drops unused functions but keeps their DWARF, with the address 0. */
export function isLinked(address: number): boolean {
  return address >= BOOTLOADER_BYTES;
}
