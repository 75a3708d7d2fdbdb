import { type Bus, cutTo, type Window } from "../../../bus/bus.ts";
import { type AccessSize, offsetOf } from "../../../bus/memory.ts";
import { registerAt } from "../../../bus/registers.ts";
import type { MemoryPort } from "../../model/microcode.ts";
import type { Instruction } from "../../model/program.ts";
import { AccessLog, MAX_ACCESSES } from "./access-log.ts";
import { isLikeMemory } from "./device-script.ts";

const MAX_INSTRUCTIONS = 600;

/** Stands before the processor's port, and notes what an ordinary run of a handler does. A list that grows long is dropped. */
export class RunRecorder implements MemoryPort {
  /** While it is set, device accesses are added to `accesses`. */
  isRecording = false;
  readonly accesses: AccessLog;
  /** Likewise for `instructions`. The reference interpreter must run them. */
  isTracing = false;
  instructions: Instruction[] = [];

  constructor(
    private readonly port: MemoryPort,
    private readonly bus: Bus,
  ) {
    this.accesses = new AccessLog(bus);
  }

  startRecording(): void {
    this.isRecording = true;
    this.accesses.count = 0;
  }

  startTracing(): void {
    this.isTracing = true;
    this.instructions = [];
  }

  stop(): void {
    this.isRecording = this.isTracing = false;
  }

  noteInstruction(instruction: Instruction): void {
    if (this.isTracing) this.isTracing = this.instructions.push(instruction) < MAX_INSTRUCTIONS;
  }

  load(address: number, size: AccessSize): number {
    const value = this.port.load(address, size) | 0;
    const window = this.isRecording && offsetOf(address) < 0 ? this.bus.find(address) : undefined;
    if (window) this.noteAccess(window, address, size, false, value);
    return value;
  }

  store(address: number, value: number, size: AccessSize): void {
    this.port.store(address, value, size);
    const window = this.isRecording ? this.bus.find(address) : undefined;
    if (window) this.noteAccess(window, address, size, true, cutTo(size, value));
  }

  stackOutsideRam(address: number): void {
    this.port.stackOutsideRam(address);
  }

  stackBelowMark(address: number): void {
    this.port.stackBelowMark(address);
  }

  noteAccess(window: Window, address: number, size: AccessSize, isWrite: boolean, value: number): void {
    if (isLikeMemory(registerAt(window.device.table, window.offsetOf(address)), isWrite)) return;
    this.accesses.add(address, size, isWrite, value);
    this.isRecording = this.accesses.count < MAX_ACCESSES;
  }
}
