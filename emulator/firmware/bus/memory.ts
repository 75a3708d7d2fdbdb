export const FLASH_BYTES: number = 0x40000;
/** The fuses protect this much flash for the bootloader. A game starts where it ends. */
export const BOOTLOADER_BYTES: number = 0x4000;
export const RAM_START: number = 0x2000_0000;
export const RAM_BYTES: number = 0x8000;

/** An access below here is taken to be through a null pointer. It works, since the bootloader lies there. */
export const NULL_BYTES: number = 0x1000;

/**
 * All memory lies in one buffer, which generated code can share: the processor's own words, RAM, the storage that
 * devices ask for, and flash.
 */
export const RAM_OFFSET: number = 0x3000;
const STORAGE_OFFSET = RAM_OFFSET + RAM_BYTES;
export const FLASH_OFFSET: number = 0x10000;
export const MEMORY_BYTES: number = FLASH_OFFSET + FLASH_BYTES;

export type AccessSize = 1 | 2 | 4;

/** Where `address` lies in the buffer, or -1 if it is in neither RAM nor flash. */
export function offsetOf(address: number): number {
  if ((address & -RAM_BYTES) === RAM_START) return (address - RAM_START + RAM_OFFSET) | 0;
  return (address & -FLASH_BYTES) === 0 ? (address + FLASH_OFFSET) | 0 : -1;
}

/** These take what `offsetOf` gives. */
export function isRam(offset: number): boolean {
  return offset >= 0 && offset < FLASH_OFFSET;
}

export function isFlash(offset: number): boolean {
  return offset >= FLASH_OFFSET;
}

export function isNull(address: number): boolean {
  return (address & -NULL_BYTES) === 0;
}

export function fitsInRam(address: number, bytes: number): boolean {
  return address >= RAM_START && address <= RAM_START + RAM_BYTES - bytes;
}

/** Flash and SRAM. `cpu/model/timing.ts` has the time that they take. */
export class Memory {
  readonly state: { readonly ram: Uint8Array };
  /** Write to it only through `programFlash`. */
  readonly flash: Uint8Array;
  readonly bytes: Uint8Array;
  readonly halfwords: Uint16Array;
  readonly words: Int32Array;
  private savedFlash: Uint8Array | undefined;
  private storageEnd = STORAGE_OFFSET;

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

  /** Storage for a device's registers, inside the buffer. */
  allocate(bytes: number): Int32Array {
    const start = this.storageEnd;
    this.storageEnd += bytes;
    if (this.storageEnd > FLASH_OFFSET) throw new RangeError("There is no room for more registers.");
    return this.words.subarray(start >> 2, this.storageEnd >> 2);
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
