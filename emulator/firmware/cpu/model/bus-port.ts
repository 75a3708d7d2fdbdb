import { hex } from "../../../board/wording.ts";
import type { Bus, Window } from "../../bus/bus.ts";
import { type AccessSize, isNull, isRam, type Memory, offsetOf } from "../../bus/memory.ts";
import { PC } from "../isa/registers.ts";
import { Mark } from "./code-marks.ts";
import { CYCLES_LEFT } from "./core-words.ts";
import type { Countdown } from "./countdown.ts";
import { ProcessorFault, stackFault } from "./fault.ts";
import type { Hooks } from "./hooks.ts";
import type { MemoryPort } from "./microcode.ts";
import type { Program } from "./program.ts";

/** The processor's loads and stores. A device sees the exact cycle of each, with every earlier alarm rung. */
export class BusPort implements MemoryPort {
  private readonly memory: Memory;

  constructor(
    private readonly core: Int32Array,
    private readonly bus: Bus,
    private readonly countdown: Countdown,
    private readonly program: Program,
    private readonly hooks: Hooks,
  ) {
    this.memory = bus.memory;
  }

  load(address: number, size: AccessSize): number {
    const offset = offsetOf(address);
    this.announce(address, size, false);
    if (offset >= 0) return this.memory.read(offset, size);
    const window = this.bus.find(address);
    if (window === undefined) throw this.accessFault(address, size, false);
    return this.readDevice(window, address, size);
  }

  /** A store to flash goes to the device that is mapped there, if any. */
  store(address: number, value: number, size: AccessSize): void {
    const offset = offsetOf(address);
    this.announce(address, size, true);
    const window = this.bus.find(address);
    if (isRam(offset)) this.memory.write(offset, value, size);
    else if (window) this.writeDevice(window, address, value, size);
    else if (offset < 0) throw this.accessFault(address, size, true);
  }

  /** These two take an aligned address, and the window that holds it. */
  readDevice(window: Window, address: number, size: AccessSize): number {
    this.reach(window);
    const value = window.read(address, size);
    if (!this.countdown.isPlanned) this.countdown.plan();
    return value;
  }

  writeDevice(window: Window, address: number, value: number, size: AccessSize): void {
    this.reach(window);
    this.bus.writeThrough(window, address, value, size);
    if (!this.countdown.isPlanned) this.countdown.plan();
  }

  stackOutsideRam(address: number): never {
    throw stackFault(address, this.core[PC]);
  }

  stackBelowMark(address: number): void {
    this.hooks.monitor?.noteStack(address);
  }

  private announce(address: number, size: AccessSize, isWrite: boolean): void {
    if (address & (size - 1)) throw this.accessFault(address, size, isWrite);
    const wantsMore = this.hooks.monitor?.noteAccess(address, size, isWrite);
    if (isNull(address) && !wantsMore) this.program.setMark(this.core[PC], Mark.NullIsKnown, true);
  }

  private reach({ extraCycles }: Window): void {
    this.core[CYCLES_LEFT] -= extraCycles;
    this.countdown.catchUp();
  }

  private accessFault(address: number, size: AccessSize, isWrite: boolean): ProcessorFault {
    const access = `it ${isWrite ? "wrote" : "read"} ${size === 1 ? "a byte" : `${size} bytes`} at ${hex(address)}`;
    const problem = address & (size - 1) ? "which is not aligned" : "where there is no memory";
    return new ProcessorFault("access", `${access}, ${problem}`, this.core[PC]);
  }
}
