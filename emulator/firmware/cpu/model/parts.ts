import type { Bus } from "../../bus/bus.ts";
import type { EventQueue } from "../../bus/event-queue.ts";
import type { Memory } from "../../bus/memory.ts";
import type { System } from "../isa/datapath.ts";
import type { BusPort } from "./bus-port.ts";
import type { Countdown } from "./countdown.ts";
import type { Exceptions } from "./exceptions.ts";
import type { Hooks } from "./hooks.ts";
import type { Nvic } from "./nvic.ts";
import type { Program } from "./program.ts";
import type { MemoryTiming } from "./timing.ts";

/** What the ways of running code work on. Each picks the parts that it uses. */
export interface Parts {
  /** The words of `core-words.ts`. */
  readonly core: Int32Array;
  readonly memory: Memory;
  readonly timing: MemoryTiming;
  readonly bus: Bus;
  readonly port: BusPort;
  readonly events: EventQueue;
  readonly countdown: Countdown;
  readonly nvic: Nvic;
  readonly exceptions: Exceptions;
  readonly system: System;
  readonly program: Program;
  readonly hooks: Hooks;
}
