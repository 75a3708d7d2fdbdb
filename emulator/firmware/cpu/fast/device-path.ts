import { type Bus, cutTo, type Window } from "../../bus/bus.ts";
import { type AccessSize, FLASH_BYTES } from "../../bus/memory.ts";
import type { BusPort } from "../model/bus-port.ts";
import { CYCLES_LEFT } from "../model/core-words.ts";
import type { MemoryPort } from "../model/microcode.ts";
import type { Parts } from "../model/parts.ts";
import { accessCyclesAt } from "../model/timing.ts";
import type { TimerHandler } from "./handler/timer-handler.ts";
import { DECLINED } from "./runtime/runtime.ts";

/**
 * Generated code's way to whatever is not plain memory, taken thousands of times a frame. A region's registers are not in
 * memory, so with `mayDecline` any access after which they might be looked at is left to the interpreter.
 */
export class DevicePath {
  private readonly bus: Bus;
  private readonly busPort: BusPort;

  constructor(
    private readonly parts: Pick<Parts, "bus" | "port" | "core" | "timing">,
    private readonly handler: TimerHandler,
  ) {
    this.bus = parts.bus;
    this.busPort = parts.port;
  }

  load(address: number, size: AccessSize, mayDecline: boolean): number {
    const { handler } = this;
    const window = this.deviceAt(address, size);
    if (window === undefined) return mayDecline ? this.decline() : this.accessSlowly(address, size, undefined);
    handler.settle();
    const value = this.busPort.readDevice(window, address, size);
    if (handler.recorder.isRecording) handler.recorder.noteAccess(window, address, size, false, value);
    handler.arm();
    return value;
  }

  /** Returns 0, since WebAssembly is slow to make a number of `undefined`. */
  store(address: number, value: number, size: AccessSize, mayDecline: boolean): number {
    const { handler } = this;
    const window = this.deviceAt(address, size);
    if (window === undefined) return mayDecline ? this.decline() : this.accessSlowly(address, size, value);
    handler.settle();
    const isDone = this.storeTo(window, address, value, size, mayDecline);
    handler.arm();
    return isDone ? 0 : this.decline();
  }

  private storeTo(window: Window, address: number, value: number, size: AccessSize, mayDecline: boolean): boolean {
    const { recorder } = this.handler;
    if (mayDecline && window.device.altersExecution?.(window.offsetOf(address), value, size)) return false;
    this.busPort.writeDevice(window, address, value, size);
    if (recorder.isRecording) recorder.noteAccess(window, address, size, true, cutTo(size, value));
    return true;
  }

  /** Undefined for an access that faults, or goes to flash. */
  private deviceAt(address: number, size: AccessSize): Window | undefined {
    return address & (size - 1) || !(address & -FLASH_BYTES) ? undefined : this.bus.find(address);
  }

  private accessSlowly(address: number, size: AccessSize, written: number | undefined): number {
    const { core, timing } = this.parts;
    const port: MemoryPort = this.handler.recorder;
    this.handler.settle();
    let value = 0;
    if (written === undefined) value = port.load(address, size) | 0;
    else port.store(address, written, size);
    this.handler.arm();
    core[CYCLES_LEFT] -= accessCyclesAt(timing, address, written !== undefined);
    return value;
  }

  private decline(): number {
    this.parts.core[CYCLES_LEFT] = DECLINED;
    return 0;
  }
}
