import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { setting } from "../../../../emulator/firmware/bus/registers.ts";
import { boot, code, IRQ0, mapOutput, outcomeOf, RAM } from "../../../helpers/processor.ts";

const TIMER = 0x4200_0000;
const INTERRUPTS = 5000;

/** Waits until the word at r7 is a multiple of 64, through a call that uses the stack, and counts that in r4. */
const WAIT = code(`
  f000 f804  1: bl 2f
  0680       lsls r0, #26
  d1fb       bne 1b
  3401       adds r4, #1
  e7f9       b 1b
  b510       2: push {r4, lr}
  6838       ldr r0, [r7]
  bd10       pop {r4, pc}`);

const FIND_DATA = code(`
  b510  push {r4, lr}
  2442  movs r4, #0x42
  0624  lsls r4, #24
  2320  movs r3, #0x20
  061b  lsls r3, #24`);
const ACKNOWLEDGE = code(`
  6024  str r4, [r4]
  bd10  pop {r4, pc}`);
const OUTPUT_R0 = code(`
  2208  movs r2, #8
  0212  lsls r2, #8
  50a0  str r0, [r4, r2]`);
const COUNT_SLOWLY = code(`
  6858  ldr r0, [r3, #4]
  3001  adds r0, #1
  6058  str r0, [r3, #4]
  0880  lsrs r0, #2`);
const READ_THE_OUTPUT = code(`
  2208  movs r2, #8
  0212  lsls r2, #8
  58a0  ldr r0, [r4, r2]
  3001  adds r0, #1`);
const COUNT_FOR_THE_WAIT = code(`
  6818  ldr r0, [r3]
  3001  adds r0, #1
  6018  str r0, [r3]`);
/** Adds to each of 16 words in turn. The first is the one that the wait reads. */
const FILL_A_RING = code(`
  6c18  ldr r0, [r3, #64]
  3004  adds r0, #4
  213c  movs r1, #60
  4008  ands r0, r1
  6418  str r0, [r3, #64]
  5819  ldr r1, [r3, r0]
  3101  adds r1, #1
  5019  str r1, [r3, r0]`);
/** Counts how often it finds the second timer's flag set, and clears it. */
const POLL_ANOTHER_TIMER = code(`
  2204  movs r2, #4
  0212  lsls r2, #8
  58a0  ldr r0, [r4, r2]
  50a0  str r0, [r4, r2]
  6859  ldr r1, [r3, #4]
  1809  adds r1, r0
  6059  str r1, [r3, #4]`);

function run(work: number[], interpret: boolean, periodCycles = 200) {
  const handlers = { [IRQ0]: [...FIND_DATA, ...work, ...ACKNOWLEDGE] };
  const machine = boot({ main: WAIT, handlers, registers: { 7: RAM }, shortcuts: interpret ? [] : undefined });
  const { bus, events } = machine.processor;
  const line = machine.processor.interruptLine(0);
  const levels = mapOutput(machine.processor, TIMER + 0x800);
  let rings = 0;
  const table = [setting("FLAG", 0, 4)];
  const timer = { table, read: () => 0, write: () => line.set(false), isPeriodic: () => true };
  bus.map({ base: TIMER, bytes: 4, device: timer });
  const alarm = events.createAlarm(() => {
    rings++;
    line.set(true);
  });
  alarm.repeat(periodCycles, periodCycles);
  let otherFlag = 0;
  const clear = (_: number, bits: number) => {
    otherFlag &= ~bits;
  };
  const otherTimer = { read: () => otherFlag, write: clear, table, isPeriodic: () => true };
  bus.map({ base: TIMER + 0x400, bytes: 4, device: otherTimer });
  events.createAlarm(() => (otherFlag = 1)).repeat(300_000, 300_000);
  bus.write(0xe000e100, 1, 4);
  bus.write(RAM, 1, 4);
  for (let part = 1; part <= 7; part++)
    machine.processor.run({ cycle: Math.ceil((INTERRUPTS * periodCycles * part) / 7) + 100 });
  return { outcome: { ...outcomeOf(machine), levels: levels() }, rings };
}

for (const [name, work] of [
  ["does nothing", []],
  ["writes an output", [...COUNT_SLOWLY, ...OUTPUT_R0]],
  ["counts in its output", [...READ_THE_OUTPUT, ...OUTPUT_R0]],
  ["ends the wait that it interrupts", COUNT_FOR_THE_WAIT],
  ["stores through a pointer", FILL_A_RING],
] as const) {
  test(`a timer's handler that ${name} is compiled, with the same results`, () => {
    const [interpreted, translated] = [true, false].map((interpret) => run([...work], interpret));
    assert.equal(translated.outcome, interpreted.outcome);
    assert.is(interpreted.rings, INTERRUPTS);
    assert.ok(translated.rings < INTERRUPTS / 5, `the alarm rang ${translated.rings} times`);
  });
}

test("a handler that does nothing gives the same results where it leaves little time for a turn of the wait", () => {
  for (let periodCycles = 48; periodCycles < 75; periodCycles += 3) {
    assert.equal(run([], false, periodCycles).outcome, run([], true, periodCycles).outcome);
  }
});

/** Puts in r2 a place among the first four words that moves from run to run, and in r1 another. */
const AIM = code(`
  6c18  ldr r0, [r3, #64]
  3004  adds r0, #4
  6418  str r0, [r3, #64]
  220c  movs r2, #12
  4002  ands r2, r0
  18d2  adds r2, r2, r3
  0881  lsrs r1, r0, #2
  0709  lsls r1, r1, #28
  0f89  lsrs r1, r1, #30
  0089  lsls r1, r1, #2
  18c9  adds r1, r1, r3`);
/** Of r0, with an immediate offset: a word, a halfword and a byte, stored and then loaded. */
const TRANSFERS = [0x6000, 0x8000, 0x7000, 0x6800, 0x8800, 0x7800];
const ADD_13_TO_R0 = 0x300d;

test("a handler's loads see its own stores, whatever their sizes and however their places were reached", () => {
  const transfer = fc
    .tuple(fc.constantFrom(...TRANSFERS), fc.nat(2), fc.constantFrom(1, 2, 3))
    .map(([opcode, offset, base]) => [opcode | (offset << 6) | (base << 3), ADD_13_TO_R0]);
  const property = fc.property(fc.noBias(fc.array(transfer, { minLength: 3, maxLength: 7 })), (transfers) => {
    const work = [...AIM, ...transfers.flat(), ...OUTPUT_R0];
    assert.equal(run(work, false).outcome, run(work, true).outcome);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RANDOM_PROGRAMS ?? 20), includeErrorInReport: true });
});

test("a handler that polls a second timer sees it ring", () => {
  assert.equal(run(POLL_ANOTHER_TIMER, false).outcome, run(POLL_ANOTHER_TIMER, true).outcome);
});

test.run();
