import { crc32 } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random as Generator } from "../../../../core/random.ts";
import { setting } from "../../../../emulator/firmware/bus/registers.ts";
import { ProcessorFault } from "../../../../emulator/firmware/cpu/model/fault.ts";
import { monitorOf } from "../../../../emulator/firmware/debug/monitor/monitor.ts";
import {
  boot,
  code,
  IRQ0,
  MAIN,
  mapOutput,
  outcomeOf,
  RAM,
  type Rig,
  SYSTICK,
  startSysTick,
  WAYS_TO_RUN,
} from "../../../helpers/processor.ts";

const TIMER = 0x4200_0000;
const RUNS = Number(process.env.RANDOM_PROGRAMS ?? 20);
const FUNCTIONS = 4;
/** Changes the interrupted r0 and flags, which shakes a program out of its loops. */
const SHAKE = code(`
  6c38  ldr r0, [r7, #64]
  304d  adds r0, #77
  6438  str r0, [r7, #64]
  9000  str r0, [sp]
  0700  lsls r0, #28
  9907  ldr r1, [sp, #28]
  4048  eors r0, r1
  9007  str r0, [sp, #28]`);
/** A handler that finds its data by itself, as compiled ones do, and ends by writing an output and clearing its flag. */
const HANDLER_START = code(`
  b5f0  push {r4, r5, r6, r7, lr}
  2642  movs r6, #0x42
  0636  lsls r6, #24
  2720  movs r7, #0x20
  063f  lsls r7, #24
  37f8  adds r7, #0xf8
  6838  ldr r0, [r7]
  3025  adds r0, #37
  6038  str r0, [r7]`);
const HANDLER_END = code(`
  2204  movs r2, #4
  0212  lsls r2, #8
  54b1  strb r1, [r6, r2]
  6036  str r6, [r6]
  bdf0  pop {r4, r5, r6, r7, pc}`);
/** Reads a byte of the program's data, chosen by r0. */
const LOOK_UP = code(`
  06c2  lsls r2, r0, #27
  0ed2  lsrs r2, #27
  5cb9  ldrb r1, [r7, r2]`);

type Random = (below: number) => number;

function randomFrom(seed: number): Random {
  const generator = new Generator(seed);
  return (below) => generator.below(below);
}

/** One halfword that neither branches nor faults, as long as r6 points at the timer and r7 into RAM. */
function straight(random: Random): number {
  const destination = random(6);
  return [
    () => (random(0x400) << 3) | destination, // shifts, ADDS, SUBS
    () => 0x2000 | (random(4) << 11) | (destination << 8) | random(256),
    () => 0x4000 | (random(0x80) << 3) | destination,
    () => 0x4000 | (random(0x80) << 3) | destination,
    () => 0x4280 | random(0x40), // CMP
    () => 0x4400 | (random(3) << 8) | (random(16) << 3) | [destination, 0x80 | random(5)][random(2)],
    () => 0x4800 | (destination << 8) | random(256), // a literal
    () => (0x6000 + (random(6) << 11)) | (random(4) << 6) | (7 << 3) | destination,
    () => 0x9800 | (destination << 8), // the top of the stack
    () => [0xb200, 0xb240, 0xb280, 0xb2c0, 0xba00, 0xba40, 0xbac0][random(7)] | (random(8) << 3) | destination,
    () => (random(4) ? 0xbf00 : 0x6830 | (random(2) << 6) | destination), // the timer
    () => (random(4) ? 0xbf00 : [0xb662, 0xb662, 0xb672][random(3)]), // CPSIE, CPSID
  ][random(12)]();
}

/** Appends a function that branches anywhere within itself, and may call those before it. */
function appendFunction(program: number[], random: Random, callees: number[], ending: number[]) {
  const start = program.length;
  const kinds = Array.from({ length: 4 + random(40) }, () => random(20));
  const isCall = (kind: number) => kind === 0 && callees.length > 0;
  const places = [start + 1];
  for (const kind of kinds) places.push(places[places.length - 1] + (isCall(kind) ? 2 : 1));
  program.push(0xb530); // push {r4, r5, lr}
  for (const [index, kind] of kinds.entries()) {
    const to = (target: number) => target - program.length - 2;
    const ahead = places[index + 1 + random(kinds.length - index)];
    if (isCall(kind)) program.push(0xf7ff, 0xf800 | (to(callees[random(callees.length)]) & 0x7ff));
    else if (kind === 1) program.push(0xd000 | (random(14) << 8) | (to(places[random(places.length)]) & 0xff));
    else if (kind === 2 || kind === 3) program.push(0xd000 | (random(14) << 8) | (to(ahead) & 0xff));
    else if (kind === 4 && random(3) === 0) program.push(0xe000 | (to(ahead) & 0x7ff));
    else program.push(straight(random));
  }
  program.push(...ending);
  return start;
}

function randomProgram(seed: number): Rig {
  const random = randomFrom(seed);
  const main = [0, 0, 0xe7fc]; // a call to the last function, for ever
  const functions: number[] = [];
  while (functions.length < FUNCTIONS) functions.push(appendFunction(main, random, functions, [0xbd30]));
  main.splice(0, 2, 0xf000, 0xf800 | (functions[FUNCTIONS - 1] - 2));
  const body = () => Array.from({ length: random(8) }, () => straight(random));
  const skippable = (part = body()) => [0xd000 | (random(14) << 8) | part.length, 0xbf00, ...part];
  return {
    main,
    handlers: {
      [SYSTICK]: [...body(), ...(random(4) ? SHAKE : []), 0x4770],
      [IRQ0]: [...HANDLER_START, ...skippable(), ...(random(2) ? LOOK_UP : []), ...skippable(), ...HANDLER_END],
    },
    registers: { 0: random(1 << 30), 1: -random(1 << 30), 6: TIMER, 7: RAM + 0x100 },
  };
}

/** Starts SysTick, an output, and a more urgent timer whose registers are its flag and the time. */
function start(rig: Rig, seed: number) {
  const random = randomFrom(~seed);
  const machine = boot(rig);
  const { processor } = machine;
  const line = processor.interruptLine(0);
  const levels = mapOutput(processor, TIMER + 0x400);
  let flag = 0;
  const setFlag = (value: number) => {
    flag = value;
    line.set(flag === 1);
  };
  const device = {
    read: (offset: number) => (offset === 0 ? flag : processor.events.now),
    write: () => setFlag(0),
    table: [setting("FLAG", 0, 4)],
    isPeriodic: () => true,
  };
  processor.bus.map({ base: TIMER, bytes: 8, device });
  processor.events.createAlarm(() => setFlag(1)).repeat(100, 120 + random(300));
  processor.bus.write(0xe000e100, 1, 4);
  processor.bus.write(0xe000ed20, 0x8000_0000, 4);
  startSysTick(processor, 200 + random(6000));
  processor.setMemorySettings({ flashCycles: random(3), isCached: random(4) > 0, ramCycles: random(2) });
  const outcome = () => ({
    ...outcomeOf(machine),
    levels: levels(),
    reached: crc32(monitorOf(processor).readReached()),
  });
  return { processor, outcome };
}

test("random programs with nested interrupts run alike in every way", () => {
  let idleCycles = 0;
  const property = fc.property(fc.noBias(fc.integer()), (seed) => {
    const machines = Object.values(WAYS_TO_RUN).map((way) => start({ ...randomProgram(seed), ...way }, seed));
    for (let cycle = 100_000; cycle <= 600_000; cycle += 100_000) {
      for (const { processor } of machines) processor.run({ cycle: cycle });
      for (const { outcome } of machines)
        assert.equal(outcome(), machines[0].outcome(), `they differ by cycle ${cycle}`);
    }
    idleCycles += machines[1].processor.idleCycles;
  });
  fc.assert(property, { seed: 1, numRuns: RUNS, endOnFailure: true, includeErrorInReport: true });
  assert.ok(idleCycles > 0, "some of them wait");
});

test("pauses, steps, breakpoints, watchpoints and probes never change when an interrupt is taken", () => {
  const seen = new Set<string>();
  const property = fc.property(fc.noBias(fc.integer()), (seed) => {
    const random = randomFrom(seed);
    const rig = randomProgram(seed);
    const [straightThrough, ...cutUp] = [{}, ...Object.values(WAYS_TO_RUN)].map((way) =>
      start({ ...rig, ...way }, seed),
    );
    for (const { processor } of [straightThrough, ...cutUp]) processor.setStop(200_000);
    straightThrough.processor.run();
    for (const { processor, outcome } of cutUp) {
      const monitor = monitorOf(processor);
      const somewhere = () => MAIN + 2 * random(rig.main.length);
      for (let reason = ""; reason !== "stop"; seen.add(reason)) {
        const remove = [
          () => monitor.setBreakpoint(somewhere()),
          () => processor.parts.hooks.setProbe(somewhere(), () => {}),
          () => monitor.setWatchpoint(RAM + 0xf8 + random(16), 4, "access"),
        ][random(12)]?.();
        const instructions = processor.instructions + [1, random(40), random(4000)][random(3)];
        const limit = random(2) ? { instructions } : { cycle: processor.cycles + random(6000) };
        reason = processor.run(limit);
        if (reason === "limit" && "instructions" in limit) assert.is(processor.instructions, instructions);
        if (random(8) === 0) processor.restore(processor.save());
        remove?.();
      }
      assert.equal(outcome(), straightThrough.outcome());
    }
  });
  fc.assert(property, { seed: 1, numRuns: RUNS, endOnFailure: true, includeErrorInReport: true });
  assert.equal([...seen].sort(), ["breakpoint", "limit", "stop", "watchpoint"]);
});

test("random bytes either run or end in the same hard fault in every way", () => {
  const property = fc.property(fc.noBias(fc.integer()), (seed) => {
    const random = randomFrom(seed);
    const main = Array.from({ length: 200 }, () => (random(8) ? straight(random) : random(0x10000)));
    const outcomes = Object.values(WAYS_TO_RUN).map((way) => {
      const machine = start({ ...randomProgram(seed), main: [...main, 0xe736], ...way }, seed);
      try {
        machine.processor.run({ cycle: 50_000 });
        return machine.outcome();
      } catch (error) {
        if (error instanceof ProcessorFault) return error.message;
        throw error;
      }
    });
    for (const outcome of outcomes) assert.equal(outcome, outcomes[0]);
  });
  fc.assert(property, { seed: 1, numRuns: RUNS, endOnFailure: true, includeErrorInReport: true });
});

test.run();
