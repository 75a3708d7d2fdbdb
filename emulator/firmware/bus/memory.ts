export const FLASH_BYTES: number = 0x40000;
/** The fuses protect this much flash for the bootloader. A game starts where it ends. */
export const BOOTLOADER_BYTES: number = 0x4000;
export const RAM_START: number = 0x2000_0000;
export const RAM_BYTES: number = 0x8000;

/**
 * Where things lie in the one buffer that generated code shares with us: the processor's registers, `FIRST_CANDIDATES`,
 * RAM, the wait loops' chances, the plain registers, and flash. The translator's tables follow (`layout.ts`).
 */
export const CANDIDATES_OFFSET: number = 0x800;
export const RAM_OFFSET: number = 0x1000;
export const CHANCES_OFFSET: number = RAM_OFFSET + RAM_BYTES;
export const PLAIN_REGISTERS_OFFSET: number = 0xc000;
export const FLASH_OFFSET: number = 0x10000;
export const MEMORY_BYTES: number = FLASH_OFFSET + FLASH_BYTES;

export type AccessSize = 1 | 2 | 4;

/** Where `address` lies in the buffer, or -1 if it is in neither RAM nor flash. */
export function offsetOf(address: number): number {
  if ((address & -RAM_BYTES) === RAM_START) return address - RAM_START + RAM_OFFSET;
  return (address & -FLASH_BYTES) === 0 ? address + FLASH_OFFSET : -1;
}

/** Flash and SRAM. Not modelled: flash wait states and the cache that hides them. */
export class Memory {
  readonly state: { readonly ram: Uint8Array };
  /** Write to it only through `programFlash`. */
  readonly flash: Uint8Array;
  readonly bytes: Uint8Array;
  readonly halfwords: Uint16Array;
  readonly words: Int32Array;
  private savedFlash: Uint8Array | undefined;

  constructor(
    buffer: ArrayBuffer = new ArrayBuffer(MEMORY_BYTES),
    private readonly onFlashChange?: (start: number, end: number) => void,
  ) {
    this.bytes = new Uint8Array(buffer);
    this.halfwords = new Uint16Array(buffer);
    this.words = new Int32Array(buffer);
    this.state = { ram: new Uint8Array(buffer, RAM_OFFSET, RAM_BYTES) };
    this.flash = new Uint8Array(buffer, FLASH_OFFSET, FLASH_BYTES).fill(0xff);
  }

  /** Replaces the flash at `address` with `contents`, which must fit. */
  programFlash(address: number, contents: Uint8Array): void {
    this.flash.set(contents, address);
    this.savedFlash = undefined;
    this.onFlashChange?.(address, address + contents.length);
  }

  /** A copy that checkpoints share for as long as the flash stays the same. */
  saveFlash(): Uint8Array {
    this.savedFlash ??= this.flash.slice();
    return this.savedFlash;
  }

  restoreFlash(saved: Uint8Array): void {
    if (saved !== this.savedFlash && saved.some((byte, address) => byte !== this.flash[address]))
      this.programFlash(0, saved);
    this.savedFlash = saved;
  }

  /** Bytes and halfwords come back unsigned, words signed. `offset` is from `offsetOf`, and aligned. */
  read(offset: number, size: AccessSize): number {
    if (size === 4) return this.words[offset >> 2];
    return size === 2 ? this.halfwords[offset >> 1] : this.bytes[offset];
  }

  write(offset: number, value: number, size: AccessSize): void {
    if (size === 4) this.words[offset >> 2] = value;
    else if (size === 2) this.halfwords[offset >> 1] = value;
    else this.bytes[offset] = value;
  }
}
