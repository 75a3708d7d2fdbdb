import type { Bus } from "../../bus/bus.ts";
import type { EventQueue } from "../../bus/event-queue.ts";
import type { Memory } from "../../bus/memory.ts";
import type { BusPort } from "./bus-port.ts";
import type { Timeline } from "./countdown.ts";
import type { Exceptions } from "./exceptions.ts";
import type { Nvic } from "./nvic.ts";
import type { Program } from "./program.ts";

/** What the ways of running code work on. Each picks the parts that it uses. */
export interface Parts {
  /** The words of `core-words.ts`. */
  readonly core: Int32Array;
  readonly memory: Memory;
  readonly bus: Bus;
  readonly port: BusPort;
  readonly events: EventQueue;
  readonly timeline: Timeline;
  readonly nvic: Nvic;
  readonly exceptions: Exceptions;
  readonly program: Program;
}
