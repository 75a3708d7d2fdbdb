import type { Bus, Window } from "../../bus/bus.ts";
import { cutTo } from "../../bus/bus.ts";
import { type AccessSize, FLASH_OFFSET, type Memory, offsetOf } from "../../bus/memory.ts";
import { CYCLES_LEFT, PC } from "./core-words.ts";
import type { Timeline } from "./countdown.ts";
import { hex, ProcessorFault, stackFault } from "./fault.ts";
import type { Port } from "./microcode.ts";

export interface DeviceAccess {
  readonly window: Window;
  readonly offset: number;
  readonly size: AccessSize;
  readonly isWrite: boolean;
  readonly value: number;
}

/** The log ends after this many. */
const MAX_LOGGED_ACCESSES = 32;

/** The processor's loads and stores. A device sees the exact cycle of each, with every earlier alarm rung. */
export class BusPort implements Port {
  /** While there is one, device accesses are added to it. */
  log: DeviceAccess[] | undefined = undefined;
  private readonly memory: Memory;

  constructor(
    private readonly core: Int32Array,
    private readonly bus: Bus,
    private readonly timeline: Timeline,
  ) {
    this.memory = bus.memory;
  }

  load(address: number, size: AccessSize): number {
    const offset = offsetOf(address);
    return offset < 0 || address & (size - 1) ? this.loadDevice(address, size) : this.memory.read(offset, size);
  }

  store(address: number, value: number, size: AccessSize): void {
    const offset = offsetOf(address);
    const inRam = offset >= 0 && offset < FLASH_OFFSET;
    if (inRam && !(address & (size - 1))) this.memory.write(offset, value, size);
    else this.storeDevice(address, value, size);
  }

  /** A load from anywhere but an aligned place in RAM or flash. */
  loadDevice(address: number, size: AccessSize): number {
    const window = this.bus.find(address);
    if (window === undefined || address & (size - 1)) throw this.accessFault("read", address, size);
    this.begin(window);
    const offset = (address - window.base) | 0;
    const value = cutTo(size, window.read.call(window.device, offset, size));
    if (this.log !== undefined) this.note({ window, offset, size, isWrite: false, value });
    if (!this.timeline.isPlanned) this.timeline.plan();
    return value;
  }

  /** A store to anywhere but an aligned place in RAM. */
  storeDevice(address: number, value: number, size: AccessSize): void {
    const window = this.bus.find(address);
    if (address & (size - 1) || (window === undefined && offsetOf(address) < 0)) {
      throw this.accessFault("write", address, size);
    }
    if (window === undefined) return;
    this.begin(window);
    const offset = (address - window.base) | 0;
    window.writeCount++;
    if (window.isWatched) this.timeline.spoilPlan();
    window.write.call(window.device, offset, cutTo(size, value), size);
    if (this.log !== undefined) this.note({ window, offset, size, isWrite: true, value: cutTo(size, value) });
    if (!this.timeline.isPlanned) this.timeline.plan();
  }

  stackOutsideRam(address: number): never {
    throw stackFault(address, this.core[PC]);
  }

  private begin({ extraCycles }: Window): void {
    this.core[CYCLES_LEFT] -= extraCycles;
    this.timeline.catchUp();
  }

  private note(access: DeviceAccess): void {
    if (this.log?.push(access) === MAX_LOGGED_ACCESSES) this.log = undefined;
  }

  private accessFault(verb: string, address: number, size: AccessSize): ProcessorFault {
    const problem = address & (size - 1) ? "which is not aligned" : "where there is no memory";
    return new ProcessorFault(`a ${size}-byte ${verb} at ${hex(address)}, ${problem}`, this.core[PC]);
  }
}
