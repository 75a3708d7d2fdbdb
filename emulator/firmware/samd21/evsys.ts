import type { Device } from "../bus/bus.ts";
import type { AccessSize } from "../bus/memory.ts";
import { command, type RegisterTable, setting } from "../bus/registers.ts";
import { fromWord, SWRST } from "./register-file.ts";

const CTRL = 0x00;
const CHANNEL = 0x04;
const USER = 0x08;
const CHSTATUS = 0x0c;

const REGISTERS: RegisterTable = [
  setting("CTRL", CTRL, 1),
  command("CHANNEL", CHANNEL, 4),
  setting("USER", USER, 2),
  setting("CHSTATUS", CHSTATUS, 4),
];

const SWEVT = 1 << 8;
const ALL_USERS_READY = 0x000f00ff;

/**
 * The event system, by which a timer starts the DAC or the ADC without the processor.
 * Not modelled: other generators and users, reading the routes back, and its own interrupts.
 */
export class Evsys implements Device {
  readonly table = REGISTERS;
  /** Each channel's generator, and each user's channel plus one. In both, 0 is none. */
  readonly state = { generators: new Uint8Array(16), channels: new Uint8Array(32) };
  private readonly users: { id: number; start(): void }[] = [];

  addUser(id: number, start: () => void): void {
    this.users.push({ id, start });
  }

  emit(generator: number): void {
    const { generators, channels } = this.state;
    for (const { id, start } of this.users) if (channels[id] > 0 && generators[channels[id] - 1] === generator) start();
  }

  read(offset: number): number {
    return (offset & ~3) === CHSTATUS ? fromWord(offset, ALL_USERS_READY) : 0;
  }

  write(offset: number, value: number, size: AccessSize): void {
    const { generators, channels } = this.state;
    if (offset === CTRL && value & SWRST) {
      generators.fill(0);
      channels.fill(0);
    } else if (offset === USER && size > 1) channels[value & 31] = (value >> 8) & 15;
    else if (offset === CHANNEL) {
      if (size === 4) generators[value & 15] = (value >> 16) & 127;
      if (value & SWEVT) for (const { id, start } of this.users) if (channels[id] === (value & 15) + 1) start();
    }
  }
}
