import type { Device } from "../bus/bus.ts";
import { type RegisterTable, setting } from "../bus/registers.ts";

/** The processor's quality of service as a master of RAM. The datasheet gives it an address, but no name. */
const CPU_QOS = 0x110;
const QOS_MEDIUM = 2;

/** The high-speed bus matrix. Not modelled: the priorities of its masters, which never have to wait for each other. */
export class BusMatrix implements Device {
  readonly table: RegisterTable = [setting("CPU_QOS", CPU_QOS, 4)];
  readonly state = { cpuQos: 0 };

  constructor(private readonly onTimingChange: () => void) {}

  /** At the two lowest levels, RAM has a cycle of latency (datasheet, "SRAM Quality of Service"). */
  get ramCycles(): number {
    return this.state.cpuQos < QOS_MEDIUM ? 1 : 0;
  }

  altersExecution(): boolean {
    return true;
  }

  read(offset: number): number {
    return offset === CPU_QOS ? this.state.cpuQos : 0;
  }

  write(offset: number, value: number): void {
    if (offset !== CPU_QOS) return;
    this.state.cpuQos = value & 3;
    this.onTimingChange();
  }
}
