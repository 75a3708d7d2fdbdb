import type { Bus, Mapping } from "../bus.ts";
import { cutTo } from "../bus.ts";
import { type AccessSize, FLASH_OFFSET, type Memory, offsetOf } from "../memory.ts";
import { CYCLES_LEFT, PC } from "./core-words.ts";
import type { Port } from "./evaluator.ts";
import { hex, ProcessorFault, stackFault } from "./fault.ts";
import type { Timeline } from "./timeline.ts";

/** The processor's loads and stores. A device sees the exact cycle of each, with every earlier alarm rung. */
export class BusPort implements Port {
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
    if (offset < 0 || offset >= FLASH_OFFSET || address & (size - 1)) this.storeDevice(address, value, size);
    else this.memory.write(offset, value, size);
  }

  /** A load from anywhere but an aligned place in RAM or flash. */
  loadDevice(address: number, size: AccessSize): number {
    const mapping = this.bus.find(address);
    if (mapping === undefined || address & (size - 1)) throw this.accessFault("read", address, size);
    this.begin(mapping);
    const value = mapping.device.read((address - mapping.base) | 0, size);
    this.timeline.plan();
    return cutTo(size, value);
  }

  /** A store to anywhere but an aligned place in RAM. */
  storeDevice(address: number, value: number, size: AccessSize): void {
    const mapping = this.bus.find(address);
    if (address & (size - 1) || (mapping === undefined && offsetOf(address) < 0)) {
      throw this.accessFault("write", address, size);
    }
    if (mapping === undefined) return;
    this.begin(mapping);
    mapping.device.write((address - mapping.base) | 0, cutTo(size, value), size);
    this.timeline.plan();
  }

  stackOutsideRam(address: number): never {
    throw stackFault(address, this.core[PC]);
  }

  private begin({ extraCycles }: Mapping): void {
    if (extraCycles !== undefined) this.core[CYCLES_LEFT] -= extraCycles;
    this.timeline.catchUp();
  }

  private accessFault(verb: string, address: number, size: AccessSize): ProcessorFault {
    const problem = address & (size - 1) ? "which is not aligned" : "where there is no memory";
    return new ProcessorFault(`a ${size}-byte ${verb} at ${hex(address)}, ${problem}`, this.core[PC]);
  }
}
