import { fitsInRam, RAM_START } from "../bus/memory.ts";

/** `gb.display` has 80x64 pixels of 16 bits, or 160x128 of 4. */
const FRAMEBUFFER_BYTES = 10_240;
/** What `malloc` adds to a block, with the flags in the low bits of its size. */
const MAX_OVERHEAD_BYTES = 19;

/** Where in RAM the official library's picture lies: a block of its size from `malloc`, to which something points. */
export function findFramebuffer(ram: Uint8Array): { start: number; end: number } | undefined {
  const words = new Int32Array(ram.buffer, ram.byteOffset, ram.length / 4);
  for (let index = 0; index < words.length; index++) {
    const pointer = words[index];
    if (pointer & 3 || !fitsInRam(pointer - 4, FRAMEBUFFER_BYTES)) continue;
    const start = pointer - RAM_START;
    const overhead = words[start / 4 - 1] - FRAMEBUFFER_BYTES;
    if (overhead > 0 && overhead <= MAX_OVERHEAD_BYTES) return { start, end: start + FRAMEBUFFER_BYTES };
  }
  return undefined;
}
