import { crc32 } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../../../../core/random.ts";
import { N, PC, SP } from "../../../../emulator/firmware/cpu/isa/registers.ts";
import { ProcessorFault } from "../../../../emulator/firmware/cpu/model/fault.ts";
import { boot, bytesOf, RAM, WAYS_TO_RUN } from "../../../helpers/processor.ts";

/** An odd stride meets every value of every field. */
const STRIDE = process.env.RANDOM_PROGRAMS ? 1 : 11;
const START = RAM + 0x1000;
const DATA = RAM + 0x4000;
const BKPT = 0xbe00;
const SECOND_HALVES = [0xf800, 0xf812, 0xd801, 0x8800, 0x8810, 0x8310, 0x8008, 0x8d10, 0x8f5f, 0x8f6f, 0x1234];

/** Gives a function that runs one opcode from RAM, in which all else is breakpoints, and describes the result. */
function runnerFor(way: string) {
  const onBreakpoint = () => {
    processor.stop();
    return true;
  };
  const { processor } = boot({ main: [], onBreakpoint, ...WAYS_TO_RUN[way] });
  const { ram } = processor.memory.state;
  ram.set(bytesOf(new Array(ram.length / 2).fill(BKPT)));
  processor.setMemorySettings({ flashCycles: 2, isCached: true, ramCycles: 1 });
  const fresh = processor.save();
  return (halfwords: number[], registers: number[]) => {
    processor.restore(fresh);
    ram.set(bytesOf(halfwords), START - RAM);
    processor.registers.set(registers);
    try {
      processor.run({ cycle: 20 });
    } catch (error) {
      if (error instanceof ProcessorFault) return [error.message, ...processor.registers.subarray(8, 21)].join();
      throw error;
    }
    return [processor.cycles, processor.instructions, crc32(ram), ...processor.registers.subarray(0, 21)].join();
  };
}

function randomRegisters(random: Random) {
  const value = () =>
    [DATA + 4 * random.below(64), 4 * random.below(10), random.below(2 ** 32), START + 0x201, -1, 2 ** 31][
      random.below(6)
    ];
  const registers = Array.from({ length: N + 4 }, (_, word) => (word < N ? value() : random.below(2)));
  registers[SP] = DATA;
  registers[PC] = START;
  return registers;
}

test("the fast interpreter does what the reference one does with any opcode", () => {
  const [reference, fast] = ["in the reference interpreter", "in the fast interpreter"].map(runnerFor);
  const random = new Random(1);
  const opcodes = [0xf380, 0xf3ef, 0xf3bf, 0xf000, 0xf7ff].flatMap((first) =>
    SECOND_HALVES.map((next) => [first, next]),
  );
  for (let opcode = 0; opcode <= 0xffff; opcode += STRIDE) opcodes.push([opcode]);
  let finished = 0;
  for (const halfwords of opcodes) {
    const registers = randomRegisters(random);
    const expected = reference(halfwords, registers);
    assert.is(fast(halfwords, registers), expected, `opcode ${halfwords.map((half) => half.toString(16))}`);
    if (!expected.startsWith("hard fault")) finished++;
  }
  assert.ok(finished > opcodes.length / 2, `only ${finished} of them ran without a fault`);
});

test.run();
