import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import type { ProcessorOptions } from "../../../../emulator/firmware/cpu/processor.ts";
import { boot, code, MAIN, outcomeOf, RAM, SYSTICK, startSysTick, WAYS_TO_RUN } from "../../../helpers/processor.ts";

/** Each goes from r1 to r0, for r2 bytes, with r3 at 0. The last four only look like copies. */
const LOOPS = [
  ["5ccc  ldrb r4, [r1, r3]", "54c4  strb r4, [r0, r3]", "3301  adds r3, #1"],
  ["5acc  ldrh r4, [r1, r3]", "52c4  strh r4, [r0, r3]", "3302  adds r3, #2"],
  ["c910  ldmia r1!, {r4}", "c010  stmia r0!, {r4}", "3a04  subs r2, #4"],
  ["780c  ldrb r4, [r1]", "3101  adds r1, #1", "54c4  strb r4, [r0, r3]", "3301  adds r3, #1"],
  ["54c1  strb r1, [r0, r3]", "3301  adds r3, #1"],
  ["7001  strb r1, [r0]", "3001  adds r0, #1", "3a01  subs r2, #1"],
  ["54c3  strb r3, [r0, r3]", "3301  adds r3, #1"],
  ["52c1  strh r1, [r0, r3]", "3302  adds r3, #2"],
  ["54c4  strb r4, [r0, r3]", "5ccc  ldrb r4, [r1, r3]", "3301  adds r3, #1"],
  ["5ccc  ldrb r4, [r1, r3]", "54c4  strb r4, [r0, r3]", "3302  adds r3, #2"],
].map((lines) => code(lines.join("\n")));

/** Adds the interrupted r3 and r4 into r7, so a tick that comes in another turn shows. */
const NOTE_PLACE = code(`
  18ff  adds r7, r7, r3
  193f  adds r7, r7, r4
  4770  bx lr`);

/** Runs the loop for ever, from the values in r8 to r10. */
function repeat(body: number[], testsFirst: boolean) {
  const start = code(`
    4640  mov r0, r8
    4649  mov r1, r9
    4652  mov r2, r10
    2300  movs r3, #0`);
  const [compare, beq, bne, b] = [0x4293, 0xd000, 0xd100, 0xe000];
  const back = (halfwords: number) => -2 - halfwords;
  const loop = testsFirst
    ? [compare, beq | body.length, ...body, b | (back(body.length + 2) & 0x7ff)]
    : [...body, compare, bne | (back(body.length + 1) & 0xff)];
  return [...start, ...loop, b | (back(start.length + loop.length) & 0x7ff)];
}

const inRam = fc.oneof(fc.integer({ min: 0, max: 200 }), fc.integer({ min: 0, max: 0x7fff })).map((at) => RAM + at);
const scene = fc.record({
  body: fc.constantFrom(...LOOPS),
  testsFirst: fc.boolean(),
  to: inRam,
  from: fc.oneof(inRam, inRam, fc.constantFrom(MAIN - 200, 0x3ff00)),
  bytes: fc.integer({ min: 1, max: 1500 }),
  alignment: fc.constantFrom(1, 4, 4, 4),
  tickCycles: fc.integer({ min: 150, max: 6000 }),
  flashCycles: fc.integer({ min: 0, max: 2 }),
});

test("a loop that copies or fills does the same in every way, wherever it goes and whenever it is interrupted", () => {
  const property = fc.property(fc.noBias(scene), ({ body, testsFirst, tickCycles, flashCycles, ...block }) => {
    const [to, from, bytes] = [block.to, block.from, block.bytes + 3].map((value) => value & -block.alignment);
    const play = (options: ProcessorOptions) => {
      const registers = { 8: to, 9: from, 10: bytes };
      const machine = boot({
        main: repeat(body, testsFirst),
        handlers: { [SYSTICK]: NOTE_PLACE },
        registers,
        ...options,
      });
      const { processor } = machine;
      const { ram } = processor.memory.state;
      for (let i = 0; i < ram.length; i++) ram[i] = (i * i) % 251;
      processor.setMemorySettings({ flashCycles, isCached: true, ramCycles: 1 });
      startSysTick(processor, tickCycles);
      try {
        return [25_000, 40_001].map((cycle) => processor.run({ cycle }) && outcomeOf(machine));
      } catch (error) {
        return [(error as Error).message, ram.slice()];
      }
    };
    assert.equal(play(WAYS_TO_RUN["translated at once"]), play(WAYS_TO_RUN["in the reference interpreter"]));
  });
  const numRuns = Number(process.env.RANDOM_PROGRAMS ?? 120);
  fc.assert(property, { seed: 1, numRuns, endOnFailure: true, includeErrorInReport: true });
});

test.run();
