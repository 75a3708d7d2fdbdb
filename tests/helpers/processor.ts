import { crc32 } from "node:zlib";
import { Clock } from "../../emulator/board/clock.ts";
import { Read, Write } from "../../emulator/firmware/bus/registers.ts";
import { Processor, type ProcessorOptions } from "../../emulator/firmware/cpu/processor.ts";

const VECTORS = 0x4000;
export const MAIN = 0x4100;
export const RAM = 0x2000_0000;
/** As in Arduino builds, not a multiple of 8. */
export const STACK_TOP = 0x2000_7ffc;
export const [NMI, SVCALL, PENDSV, SYSTICK, IRQ0] = [2, 11, 14, 15, 16];

/** The halfwords in a listing's first column, which is what GNU as makes of the rest of each line. */
export function code(listing: string) {
  const columns = listing.match(/^ *[0-9a-f]{4}( [0-9a-f]{4})?(?= {2})/gm) ?? [];
  return columns.flatMap((column) => column.trim().split(" ")).map((digits) => Number.parseInt(digits, 16));
}

export function bytesOf(halfwords: number[]) {
  return new Uint8Array(Uint16Array.from(halfwords).buffer);
}

export interface Rig extends ProcessorOptions {
  main: number[];
  /** By exception number. */
  handlers?: Record<number, number[]>;
  /** Starting values, by register number. */
  registers?: Record<number, number>;
}

/** The first is the reference. The last leaves rare paths out of its regions. */
export const WAYS_TO_RUN: Record<string, ProcessorOptions> = {
  "in the reference interpreter": { shortcuts: [] },
  "in the fast interpreter": { breakEvenRuns: Number.POSITIVE_INFINITY },
  "translated at once": { breakEvenRuns: 0 },
  "translated in part": { breakEvenRuns: 100 },
};

export function handlerAddress(exception: number) {
  return 0x10000 + 0x400 * exception;
}

/** A processor with no devices, just out of reset. Programs here are short, so it translates them early. */
export function boot({ main, handlers = {}, registers = {}, ...options }: Rig) {
  const processor = new Processor(new Clock(), { breakEvenRuns: 0, ...options });
  const vectors = Uint32Array.from({ length: 48 }, (_, exception) => handlerAddress(exception) + 1);
  vectors.set([STACK_TOP, MAIN + 1]);
  processor.memory.programFlash(VECTORS, new Uint8Array(vectors.buffer));
  processor.memory.programFlash(MAIN, bytesOf(main));
  for (const [exception, handler] of Object.entries(handlers)) {
    processor.memory.programFlash(handlerAddress(Number(exception)), bytesOf(handler));
  }
  processor.reset(VECTORS);
  for (const [register, value] of Object.entries(registers)) processor.registers[Number(register)] = value;
  return { processor };
}

/** Boots, lets `prepare` set the scene, and runs to the first `bkpt`, whose own cycle is not counted. */
export function runToBreakpoint(rig: Rig, prepare?: (processor: Processor) => void) {
  let reached = false;
  const { processor } = boot({
    ...rig,
    onBreakpoint() {
      processor.stop();
      reached = true;
      return true;
    },
  });
  prepare?.(processor);
  processor.run({ cycle: 10_000_000 });
  if (!reached) throw new Error("The program reached no breakpoint.");
  return {
    processor,
    cycles: processor.cycles - 1,
    r: [...processor.registers.subarray(0, 16)].map((value) => value >>> 0),
    word: (address: number) => processor.bus.read(address, 4) >>> 0,
  };
}

export function startSysTick(processor: Processor, periodCycles: number) {
  processor.bus.write(0xe000e014, periodCycles - 1, 4);
  processor.bus.write(0xe000e010, 7, 4);
}

/** Maps a device that is one output, and gives a checksum of the changes to it and their times. */
export function mapOutput(processor: Processor, base: number) {
  const level = processor.memory.allocate(4);
  const changes: number[] = [];
  const write = (_: number, value: number) => {
    if (value !== level[0]) changes.push(processor.events.now, value);
    level[0] = value;
  };
  const table = [["LEVEL", 0, 4, Read.Steady, Write.Output, level]] as const;
  processor.bus.map({ base, bytes: 4, device: { table, read: () => level[0], write } });
  return () => crc32(Int32Array.from(changes));
}

/** All that must be the same with and without translation. */
export function outcomeOf({ processor }: ReturnType<typeof boot>) {
  return {
    cycles: processor.cycles,
    instructions: processor.instructions,
    registers: [...processor.registers.subarray(0, 21)],
    ram: crc32(processor.memory.state.ram),
  };
}
