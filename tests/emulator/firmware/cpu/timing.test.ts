import { test } from "uvu";
import * as assert from "uvu/assert";
import { testBoard } from "../../../helpers/board.ts";
import {
  boot,
  bytesOf,
  code,
  MAIN,
  RAM,
  runToBreakpoint,
  SYSTICK,
  startSysTick,
  WAYS_TO_RUN,
} from "../../../helpers/processor.ts";

const [NOP, BKPT] = [0x46c0, 0xbe00];
const AS_ARDUINO_SETS_IT = { flashCycles: 1, isCached: true, ramCycles: 1 };
const nops = (count: number) => new Array(count).fill(NOP);
const countDown = (body: number[]) => [...body, 0x3801, 0xd100 | (253 - body.length)];

// MAIN is at the start of a line of the cache. The cycles are worked out by hand.
for (const [name, main, settings, cycles] of [
  ["straight code waits once for each line of 8 bytes", nops(16), AS_ARDUINO_SETS_IT, 16 + 4],
  ["more wait states cost more", nops(16), { ...AS_ARDUINO_SETS_IT, flashCycles: 3 }, 16 + 4 * 3],
  ["without the cache every instruction waits", nops(16), { ...AS_ARDUINO_SETS_IT, isCached: false }, 2 * 16 + 1],
  ["a loop that fits the cache takes 3 cycles a turn", countDown([]), AS_ARDUINO_SETS_IT, 3 * 5000 - 1],
  ["a loop of 64 bytes fits", countDown(nops(30)), AS_ARDUINO_SETS_IT, 33 * 5000 - 1],
  ["a loop of 66 bytes misses its 9 lines", countDown(nops(31)), AS_ARDUINO_SETS_IT, (34 + 9) * 5000 - 2],
  ["a load from RAM does not wait", code("680a  ldr r2, [r1]"), AS_ARDUINO_SETS_IT, 2],
  ["a store to RAM waits a cycle", code("600a  str r2, [r1]"), AS_ARDUINO_SETS_IT, 3],
  ["each store of a list waits", code("c11c  stm r1!, {r2-r4}"), AS_ARDUINO_SETS_IT, 4 + 3],
  ["a push waits for each word", code("b40f  push {r0-r3}"), AS_ARDUINO_SETS_IT, 5 + 4],
  ["a literal waits for flash", code("4a00  ldr r2, [pc]"), { ...AS_ARDUINO_SETS_IT, flashCycles: 2 }, 4],
] as const) {
  for (const [way, options] of Object.entries(WAYS_TO_RUN)) {
    test(`${name}, ${way}`, () => {
      const rig = { main: [...main, BKPT], registers: { 0: 5000, 1: RAM }, ...options };
      assert.is(runToBreakpoint(rig, (processor) => processor.setMemorySettings(settings)).cycles, cycles);
    });
  }
}

for (const [name, address, value, cycles] of [
  ["nothing", RAM, 0, 16 + 3],
  ["RWS", 0x4100_4004, 2 << 1, 16 + 3 + 2 * 4],
  ["low-power reads", 0x4100_4004, 1 << 16, 16 + 3 + 4],
  ["CACHEDIS", 0x4100_4004, (1 << 18) | (1 << 1), 16 + 3 + 17],
  ["a quality of service of 2", 0x4100_7110, 2, 16 + 2],
] as const) {
  test(`the chip's timing follows its registers after writing ${name}`, () => {
    const { board, processor, write32 } = testBoard();
    const main = [...nops(16), ...code("9000  str r0, [sp]"), 0xe7fe];
    processor.memory.programFlash(0x4000, new Uint8Array(Uint32Array.of(RAM + 0x100, MAIN + 1).buffer));
    processor.memory.programFlash(MAIN, bytesOf(main));
    board.chip.reset("system", 0x4000);
    write32(address, value);
    processor.run({ instructions: 17 });
    assert.is(processor.cycles, cycles);
  });
}

test("code that changes the timing at every turn, or for good, runs alike in every way", () => {
  const main = code(`
    6008  1: str r0, [r1]
    6813  ldr r3, [r2]
    3401  adds r4, #1
    0ae0  lsrs r0, r4, #11
    600c  str r4, [r1]
    6813  ldr r3, [r2]
    600d  str r5, [r1]
    2640  movs r6, #64
    3e01  2: subs r6, #1
    6813  ldr r3, [r2]
    d1fc  bne 2b
    0005  movs r5, r0
    e7f2  b 1b`);
  const outcomes = Object.values(WAYS_TO_RUN).map((way) => {
    const { processor } = boot({ main, registers: { 1: 0x4100_4000, 2: MAIN }, ...way });
    const write = (_: number, value: number) =>
      processor.setMemorySettings({ ...AS_ARDUINO_SETS_IT, flashCycles: value & 3 });
    processor.bus.map({
      base: 0x4100_4000,
      bytes: 4,
      device: { table: [], read: () => 0, write, altersExecution: () => true },
    });
    processor.run({ instructions: 1_000_000 });
    return processor.cycles;
  });
  assert.equal(
    outcomes,
    outcomes.map(() => outcomes[0]),
  );
});

for (const [way, options] of Object.entries(WAYS_TO_RUN)) {
  test(`an interrupt in straight code is at most 384 cycles and 128 instructions late, ${way}`, () => {
    // The handler keeps in r4 the lowest count that it has seen: ldr r0, [r7]; cmp r0, r4; bcs 1f; movs r4, r0; 1: bx lr
    const handlers = { [SYSTICK]: [0x6838, 0x42a0, 0xd200, 0x0004, 0x4770] };
    const main = [...nops(5000), 0x4730];
    const { processor } = boot({ main, handlers, registers: { 4: -1, 6: MAIN + 1, 7: 0xe000_e018 }, ...options });
    startSysTick(processor, 7001);
    processor.run({ cycle: 1_000_000 });
    const latestCycles = 7001 - processor.registers[4] - (15 + 2);
    assert.ok(latestCycles > 384 && latestCycles <= 384 + 128, `${latestCycles} cycles`);
  });
}

test.run();
