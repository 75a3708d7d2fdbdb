import { type Bus, cutTo, type Window } from "../../../bus/bus.ts";
import { type AccessSize, offsetOf } from "../../../bus/memory.ts";
import { registerAt } from "../../../bus/registers.ts";
import type { MemoryPort } from "../../model/microcode.ts";
import type { Instruction } from "../../model/program.ts";
import { type DeviceAccess, isLikeMemory } from "./device-script.ts";

const MAX_ACCESSES = 32;
const MAX_INSTRUCTIONS = 600;

/** Stands before the processor's port, and notes what an ordinary run of a handler does. A list that grows long is dropped. */
export class Recorder implements MemoryPort {
  /** While there is one, device accesses are added to it. */
  accesses: DeviceAccess[] | undefined = undefined;
  /** Likewise. The reference interpreter must run them. */
  instructions: Instruction[] | undefined = undefined;

  constructor(
    private readonly port: MemoryPort,
    private readonly bus: Bus,
  ) {}

  noteInstruction(instruction: Instruction): void {
    if (this.instructions?.push(instruction) === MAX_INSTRUCTIONS) this.instructions = undefined;
  }

  load(address: number, size: AccessSize): number {
    const value = this.port.load(address, size);
    const window = this.accesses && offsetOf(address) < 0 ? this.bus.find(address) : undefined;
    if (window) this.noteAccess(window, address, size, false, value);
    return value;
  }

  store(address: number, value: number, size: AccessSize): void {
    this.port.store(address, value, size);
    const window = this.accesses && this.bus.find(address);
    if (window) this.noteAccess(window, address, size, true, cutTo(size, value));
  }

  stackOutsideRam(address: number): void {
    this.port.stackOutsideRam(address);
  }

  stackBelowMark(address: number): void {
    this.port.stackBelowMark(address);
  }

  noteAccess(window: Window, address: number, size: AccessSize, isWrite: boolean, value: number): void {
    const offset = (address - window.base) | 0;
    if (isLikeMemory(registerAt(window.device.table, offset), isWrite)) return;
    if (this.accesses?.push({ window, offset, size, isWrite, value }) === MAX_ACCESSES) this.accesses = undefined;
  }
}
