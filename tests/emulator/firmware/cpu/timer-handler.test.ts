import { crc32 } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Read, setting, Write } from "../../../../emulator/firmware/bus/registers.ts";
import { boot, code, IRQ0, outcomeOf, RAM } from "../../../helpers/processor.ts";

const TIMER = 0x4200_0000;
const PERIOD_CYCLES = 200;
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
const PLAY_A_RAMP = code(`
  6858  ldr r0, [r3, #4]
  3001  adds r0, #1
  6058  str r0, [r3, #4]
  0880  lsrs r0, #2
  6060  str r0, [r4, #4]`);
const COUNT_FOR_THE_WAIT = code(`
  6818  ldr r0, [r3]
  3001  adds r0, #1
  6018  str r0, [r3]`);
/** Counts how often it finds the second timer's flag set, and clears it. */
const POLL_ANOTHER_TIMER = code(`
  2204  movs r2, #4
  0212  lsls r2, #8
  58a0  ldr r0, [r4, r2]
  50a0  str r0, [r4, r2]
  6859  ldr r1, [r3, #4]
  1809  adds r1, r0
  6059  str r1, [r3, #4]`);

function run(work: number[], interpret: boolean) {
  const handlers = { [IRQ0]: [...FIND_DATA, ...work, ...ACKNOWLEDGE] };
  const machine = boot({ main: WAIT, handlers, registers: { 7: RAM }, shortcuts: interpret ? [] : undefined });
  const { bus, events } = machine.processor;
  const line = machine.processor.interruptLine(0);
  const levels = [0];
  let rings = 0;
  const write = (offset: number, value: number) => {
    if (offset === 0) line.set(false);
    else if (value !== levels.at(-1)) levels.push(events.now, value);
  };
  const table = [setting("FLAG", 0, 4), ["LEVEL", 4, 4, Read.Steady, Write.Output]];
  bus.map({ base: TIMER, bytes: 8, device: { table, read: () => 0, write, isPeriodic: () => true } });
  const alarm = events.createAlarm(() => {
    rings++;
    line.set(true);
  });
  alarm.repeat(PERIOD_CYCLES, PERIOD_CYCLES);
  let otherFlag = 0;
  const clear = (_: number, bits: number) => {
    otherFlag &= ~bits;
  };
  const otherTimer = { read: () => otherFlag, write: clear, table: table.slice(0, 1), isPeriodic: () => true };
  bus.map({ base: TIMER + 0x400, bytes: 4, device: otherTimer });
  events.createAlarm(() => (otherFlag = 1)).repeat(300_000, 300_000);
  bus.write(0xe000e100, 1, 4);
  bus.write(RAM, 1, 4);
  for (let part = 1; part <= 7; part++)
    machine.processor.run({ cycle: Math.ceil((INTERRUPTS * PERIOD_CYCLES * part) / 7) + 100 });
  return { outcome: { ...outcomeOf(machine), levels: crc32(Int32Array.from(levels)) }, rings };
}

for (const [name, work] of [
  ["does nothing", []],
  ["writes an output", PLAY_A_RAMP],
  ["ends the wait that it interrupts", COUNT_FOR_THE_WAIT],
] as const) {
  test(`a timer's handler that ${name} is compiled, with the same results`, () => {
    const [interpreted, translated] = [true, false].map((interpret) => run([...work], interpret));
    assert.equal(translated.outcome, interpreted.outcome);
    assert.is(interpreted.rings, INTERRUPTS);
    assert.ok(translated.rings < INTERRUPTS / 5, `the alarm rang ${translated.rings} times`);
  });
}

test("a handler that polls a second timer sees it ring", () => {
  assert.equal(run(POLL_ANOTHER_TIMER, false).outcome, run(POLL_ANOTHER_TIMER, true).outcome);
});

test.run();
