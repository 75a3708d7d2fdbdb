import { test } from "uvu";
import * as assert from "uvu/assert";
import { ProcessorFault } from "../../../../emulator/firmware/cpu/model/fault.ts";
import { Interlude } from "../../../../emulator/firmware/cpu/model/hooks.ts";
import { monitorOf } from "../../../../emulator/firmware/debug/monitor/monitor.ts";
import {
  boot,
  code,
  handlerAddress,
  MAIN,
  RAM,
  STACK_TOP,
  SYSTICK,
  startSysTick,
  WAYS_TO_RUN,
} from "../../../helpers/processor.ts";

const [SP, LR, PC] = [13, 14, 15];
const TURNS = 3000;
const DEVICE = 0x4200_0000;

/** Counts turns in r4, and in each calls a function that loads through r1, which turns to r2 in turn `TURNS`. */
const LOAD_IN_A_CALL = code(`
  3401       1: adds r4, #1
  42ac       cmp r4, r5
  d100       bne 2f
  0011       movs r1, r2
  f000 f801  2: bl 3f
  e7f8       b 1b
  b510       3: push {r4, lr}
  1de6       adds r6, r4, #7
  680b       ldr r3, [r1]
  bd10       pop {r4, pc}`);
const [CALLEE, LOAD, RETURN_ADDRESS] = [MAIN + 14, MAIN + 18, MAIN + 13];

/** Calls itself for ever, counting in r4. */
const RECURSE = code(`
  b510       1: push {r4, lr}
  b082       sub sp, #8
  3401       adds r4, #1
  f7ff fffb  bl 1b`);

function faultOf(run: () => void) {
  try {
    run();
  } catch (error) {
    if (error instanceof ProcessorFault) return error;
    throw error;
  }
  throw new Error("There was no fault.");
}

for (const [way, options] of Object.entries(WAYS_TO_RUN)) {
  const loading = (first: number, then: number) => {
    const { processor } = boot({ main: LOAD_IN_A_CALL, registers: { 1: first, 2: then, 5: TURNS }, ...options });
    processor.bus.map({ base: DEVICE, bytes: 4, device: { table: [], read: () => 0, write() {} } });
    const registers = (...numbers: number[]) => numbers.map((number) => processor.registers[number]);
    return { processor, monitor: monitorOf(processor), registers };
  };
  const atTheLoad = [TURNS, TURNS + 7, STACK_TOP - 8, RETURN_ADDRESS, LOAD];

  for (const [place, first] of Object.entries({ RAM, flash: MAIN, "a device": DEVICE })) {
    test(`a hot load from ${place} that goes wild faults with the registers as they were, ${way}`, () => {
      const { processor, registers } = loading(first, 0x3000_0004);
      const { kind, reason } = faultOf(() => processor.run());
      assert.equal([kind, reason], ["access", "it read 4 bytes at 0x30000004, where there is no memory"]);
      assert.equal(registers(4, 6, SP, LR, PC), atTheLoad);
    });

    test(`a hot load from ${place} that turns to null is reported once, and goes on, ${way}`, () => {
      const { processor, monitor, registers } = loading(first, 0x134);
      const heard: unknown[] = [];
      monitor.onNullAccess = (...access) => heard.push([...access, ...registers(4, 6, SP, LR, PC)]) < 0;
      processor.run({ cycle: 200_000 });
      assert.equal(heard, [[0x134, 4, false, ...atTheLoad]]);
      assert.ok(registers(4)[0] > 2 * TURNS);
    });
  }

  test(`a probe in hot code is called every time, and a breakpoint stops once, ${way}`, () => {
    const { processor, monitor, registers } = loading(RAM, RAM);
    processor.run({ cycle: 100_000 });
    const counts: number[] = [];
    const remove = processor.parts.hooks.setProbe(LOAD, () => counts.push(...registers(4)));
    processor.run({ cycle: 200_000 });
    assert.ok(counts.length > 1000);
    assert.equal(
      counts,
      counts.map((_, index) => counts[0] + index),
    );
    remove();
    monitor.setBreakpoint(CALLEE);
    const stops = [0, 1].map(() => [processor.run(), ...registers(PC, 4)]);
    assert.equal(stops[1], ["breakpoint", CALLEE, (stops[0][2] as number) + 1]);
  });

  test(`a watchpoint stops after the instruction that touches it, ${way}`, () => {
    const { processor, monitor, registers } = loading(RAM, RAM + 64);
    monitor.setWatchpoint(RAM + 66, 1, "read");
    monitor.setWatchpoint(RAM, 4, "write");
    assert.is(processor.run(), "watchpoint");
    assert.equal([monitor.watchHit, ...registers(4, PC)], [{ address: RAM + 66, isWrite: false }, TURNS, LOAD + 2]);
  });

  test(`the stack's limit is heard of before it is passed, and its end is a fault, ${way}`, () => {
    const { processor } = boot({ main: RECURSE, ...options });
    const { registers } = processor;
    const monitor = monitorOf(processor);
    const heard: number[][] = [];
    monitor.stackLimit = STACK_TOP - 16 * 1500 - 8;
    monitor.onStackLimit = (address) => {
      heard.push([address, registers[SP], registers[PC], registers[4]]);
      monitor.stackLimit = 0;
    };
    assert.is(faultOf(() => processor.run()).kind, "stack");
    assert.equal(heard[0], [STACK_TOP - 16 * 1501, STACK_TOP - 16 * 1500 - 8, MAIN + 2, 1500]);
    assert.equal([registers[SP], registers[PC], registers[4]], [RAM - 4, MAIN, 2048]);
  });

  test(`the instructions that have run are marked, and no others, ${way}`, () => {
    const { processor, monitor } = loading(RAM, RAM);
    const reached = () =>
      [...monitor.readReached().subarray(MAIN / 2, MAIN / 2 + 12)].map((mark) => (mark ? 1 : 0)).join("");
    processor.run({ instructions: 1000 });
    assert.is(reached(), "111010111110");
    processor.run({ cycle: 200_000 });
    assert.equal([reached(), monitor.reachedCount], ["111110111110", 10]);
  });

  test(`a trace gives each zone its cycles, ${way}`, () => {
    const rig = { main: LOAD_IN_A_CALL, handlers: { [SYSTICK]: [0x4770] }, registers: { 1: RAM }, ...options };
    const { processor } = boot(rig);
    startSysTick(processor, 10_000);
    const zones = new Uint16Array(0x20000).fill(1, CALLEE / 2, CALLEE / 2 + 4);
    const entries: number[] = [];
    monitorOf(processor).startTrace(zones, (more) => entries.push(...more));
    processor.run({ cycle: 205_000 });
    const cyclesFrom = (start: number) =>
      entries.reduce(
        (sum, entry, at) =>
          at % 2 === 0 && entry === start && at + 3 < entries.length ? sum + entries[at + 3] - entries[at + 1] : sum,
        0,
      );
    const calls = entries.filter((entry, at) => at % 2 === 0 && entry === CALLEE).length;
    // The callee takes 3 + 1 + 2 + 4 cycles, an exception's entry 15, and its handler and return 2 + 10.
    assert.ok(Math.abs(calls - processor.registers[4]) <= 1 && calls > 5000);
    assert.ok(Math.abs(cyclesFrom(CALLEE) - 10 * calls) <= 10);
    assert.equal([cyclesFrom(Interlude.Enter), cyclesFrom(handlerAddress(SYSTICK))], [20 * 15, 20 * 12]);
  });
}

test.run();
