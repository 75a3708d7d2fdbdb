import { BOOTLOADER_BYTES } from "../bus/memory.ts";
import { Decoded } from "../cpu/isa/decode.ts";

/** The halfwords that have these bits. */
export interface Pattern {
  readonly mask: number;
  readonly bits: number;
}

/** Reads a flash image as instructions, for finding the library's code by its shape. Offsets are into the image. */
export class Listing {
  private readonly halfwords: Uint16Array;

  constructor(image: Uint8Array) {
    this.halfwords = new Uint16Array(image.length >> 1);
    new Uint8Array(this.halfwords.buffer).set(image.subarray(0, image.length & ~1));
  }

  /** The offset of each `second` that comes within `distance` halfwords of a `first`. This decodes nothing. */
  findPairs(first: Pattern, second: Pattern, distance: number): number[] {
    const { halfwords } = this;
    const offsets: number[] = [];
    for (let index = 0, lastFirst = -distance - 1; index < halfwords.length; index++) {
      if ((halfwords[index] & first.mask) === first.bits) lastFirst = index;
      else if (index - lastFirst <= distance && (halfwords[index] & second.mask) === second.bits)
        offsets.push(2 * index);
    }
    return offsets;
  }

  /** Up to `count` instructions from `offset` on. */
  from(offset: number, count: number): Decoded[] {
    const instructions = [this.at(offset)];
    while (instructions.length < count)
      instructions.push(this.at(instructions[instructions.length - 1].next - BOOTLOADER_BYTES));
    return instructions;
  }

  /** The instructions before `offset`, the nearest first. Of the 32-bit ones, only `bl` is expected. */
  *before(offset: number, count: number): Generator<Decoded> {
    for (let end = offset, left = count; left > 0 && end >= 4; left--) {
      const pair = this.at(end - 4);
      const instruction = pair.encoding.mnemonic === "bl" ? pair : this.at(end - 2);
      yield instruction;
      end = instruction.address - BOOTLOADER_BYTES;
    }
  }

  at(offset: number): Decoded {
    return new Decoded(
      (this.halfwords[offset >> 1] << 16) | this.halfwords[(offset >> 1) + 1],
      BOOTLOADER_BYTES + offset,
    );
  }
}

export function mnemonicOf({ encoding }: Decoded): string {
  return encoding.mnemonic;
}
