import { FLASH_BYTES } from "../../bus/memory.ts";
import type { Interlude } from "../../cpu/model/hooks.ts";

/** The words of a trace's own state, which come before its entries. */
export enum TraceWord {
  /** The zone of the last instruction, or -1 if the next is to be logged whatever its zone. */
  Zone,
  /** The index of the next free word. */
  End,
  FirstEntry,
}

export const TRACE_WORDS: number = 0x4000;
/** Its words, and then a zone for each halfword of flash. That fits in `TOOL_BYTES`. */
export const TRACE_BYTES: number = 4 * TRACE_WORDS + FLASH_BYTES;

/**
 * A log of where time goes. Its user divides flash into zones, and RAM is zone 0. An entry is two words: the address of
 * an instruction in another zone than the last, and the low 32 bits of the cycle at which it starts; or an `Interlude`.
 */
export class Trace {
  private readonly words: Int32Array;
  private readonly zones: Uint16Array;

  /** `onEntries` is called when the log is full and at the end of each run, and must not keep the array. */
  constructor(
    storage: Uint8Array,
    zones: Uint16Array,
    private readonly onEntries: (entries: Int32Array) => void,
  ) {
    this.words = new Int32Array(storage.buffer, storage.byteOffset, TRACE_WORDS);
    this.zones = new Uint16Array(storage.buffer, storage.byteOffset + 4 * TRACE_WORDS, FLASH_BYTES / 2);
    this.zones.fill(0).set(zones);
    this.words.set([-1, TraceWord.FirstEntry]);
  }

  zoneAt(address: number): number {
    return address < FLASH_BYTES ? this.zones[address >> 1] : 0;
  }

  noteInstruction(address: number, cycle: number): void {
    const zone = this.zoneAt(address);
    if (zone !== this.words[TraceWord.Zone]) this.append(zone, address, cycle);
  }

  note(mark: Interlude, cycles: number): void {
    this.append(-1, mark, cycles);
  }

  flush(): void {
    const { words } = this;
    const end = words[TraceWord.End];
    words[TraceWord.End] = TraceWord.FirstEntry;
    if (end > TraceWord.FirstEntry) this.onEntries(words.subarray(TraceWord.FirstEntry, end));
  }

  private append(zone: number, first: number, second: number): void {
    const { words } = this;
    if (words[TraceWord.End] === TRACE_WORDS) this.flush();
    const end = words[TraceWord.End];
    words[TraceWord.Zone] = zone;
    words[TraceWord.End] = end + 2;
    words[end] = first;
    words[end + 1] = second;
  }
}
