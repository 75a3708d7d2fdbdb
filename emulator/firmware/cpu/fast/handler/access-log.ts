import type { Bus, Window } from "../../../bus/bus.ts";
import type { AccessSize } from "../../../bus/memory.ts";
import type { DeviceScript } from "./device-script.ts";

export const MAX_ACCESSES: number = 32;

/** The words of an entry. */
enum Entry {
  Address,
  Value,
  Size,
  IsWrite,
  Words,
}

/** A `DeviceScript` as it is recorded, with nothing allocated. */
export class AccessLog {
  count = 0;
  private readonly words = new Int32Array(MAX_ACCESSES * Entry.Words);

  constructor(private readonly bus: Bus) {}

  add(address: number, size: AccessSize, isWrite: boolean, value: number): void {
    const { words } = this;
    const at = this.count++ * Entry.Words;
    words[at + Entry.Address] = address;
    words[at + Entry.Value] = value;
    words[at + Entry.Size] = size;
    words[at + Entry.IsWrite] = isWrite ? 1 : 0;
  }

  equals(other: AccessLog): boolean {
    if (other.count !== this.count) return false;
    for (let i = 0; i < this.count * Entry.Words; i++) if (other.words[i] !== this.words[i]) return false;
    return true;
  }

  copyFrom(other: AccessLog): void {
    this.words.set(other.words);
    this.count = other.count;
  }

  /** Makes its writes again. The bus does not count them. */
  repeatWrites(): void {
    const { words, bus } = this;
    for (let at = 0; at < this.count * Entry.Words; at += Entry.Words) {
      if (!words[at + Entry.IsWrite]) continue;
      const address = words[at + Entry.Address];
      (bus.find(address) as Window).write(address, words[at + Entry.Value], words[at + Entry.Size] as AccessSize);
    }
  }

  toScript(): DeviceScript {
    return Array.from({ length: this.count }, (_, index) => {
      const [address, value, size, isWrite] = this.words.subarray(index * Entry.Words);
      const window = this.bus.find(address) as Window;
      return { window, offset: window.offsetOf(address), size: size as AccessSize, isWrite: isWrite === 1, value };
    });
  }
}
