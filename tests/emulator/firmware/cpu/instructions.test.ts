import { test } from "uvu";
import * as assert from "uvu/assert";
import { CORE_WORD_COUNT, FIRST_TEMPORARY } from "../../../../emulator/firmware/cpu/model/core-words.ts";
import { ProcessorFault } from "../../../../emulator/firmware/cpu/model/fault.ts";
import { Instruction } from "../../../../emulator/firmware/cpu/model/program.ts";
import { boot, code, MAIN, RAM, runToBreakpoint, STACK_TOP } from "../../../helpers/processor.ts";

const BKPT = 0xbe00;
const [N, Z, C, V] = [16, 17, 18, 19];

// Results and flags, worked out by hand from the pseudocode of the ARMv6-M manual.
for (const [listing, registers, r0, flags] of [
  ["1840  adds r0, r0, r1", { 0: 0x7fffffff, 1: 1 }, 0x80000000, "NV"],
  ["1840  adds r0, r0, r1", { 0: 0x80000000, 1: 0x80000000 }, 0, "ZCV"],
  ["1a40  subs r0, r0, r1", { 0: 0, 1: 1 }, 0xffffffff, "N"],
  ["1a40  subs r0, r0, r1", { 0: 0x80000000, 1: 1 }, 0x7fffffff, "CV"],
  ["4148  adcs r0, r1", { 0: 5, 1: 0xffffffff, [C]: 1 }, 5, "C"],
  ["4188  sbcs r0, r1", { 0: 5, 1: 5 }, 0xffffffff, "N"],
  ["4248  negs r0, r1", { 1: 0x80000000 }, 0x80000000, "NV"],
  ["4348  muls r0, r1", { 0: 0x10001, 1: 0xffff, [C]: 1, [V]: 1 }, 0xffffffff, "NCV"],
  ["4088  lsls r0, r1", { 0: 1, 1: 32 }, 0, "ZC"],
  ["4088  lsls r0, r1", { 0: 1, 1: 33, [C]: 1 }, 0, "Z"],
  ["40c8  lsrs r0, r1", { 0: 6, 1: 0x100, [C]: 1 }, 6, "C"],
  ["0808  lsrs r0, r1, #32", { 1: 0x80000000 }, 0, "ZC"],
  ["4108  asrs r0, r1", { 0: 0x80000000, 1: 200 }, 0xffffffff, "NC"],
  ["41c8  rors r0, r1", { 0: 0x80000001, 1: 64 }, 0x80000001, "NC"],
  ["ba08  rev r0, r1", { 1: 0x11223344 }, 0x44332211, ""],
  ["bac8  revsh r0, r1", { 1: 0x11223380 }, 0xffff8033, ""],
  ["4678  mov r0, pc", {}, MAIN + 4, ""],
  ["f380 8800  msr apsr_nzcvq, r0", { 0: 0x90000000 }, 0x90000000, "NV"],
  ["f3ef 8000  mrs r0, apsr", { [Z]: 1, [C]: 1 }, 0x60000000, "ZC"],
] as const) {
  test(`${listing} gives ${r0.toString(16)} and flags "${flags}"`, () => {
    const { r, processor } = runToBreakpoint({ main: [...code(listing), BKPT], registers });
    assert.is(r[0], r0);
    assert.is([..."NZCV"].filter((_, index) => processor.registers[N + index]).join(""), flags);
  });
}

// Cortex-M0+ Technical Reference Manual, table 3-1. Every jump goes to a breakpoint.
for (const [listing, cycles] of [
  ["4348  muls r0, r1", 1],
  ["6808  ldr r0, [r1]", 2],
  ["7048  strb r0, [r1, #1]", 2],
  ["c919  ldmia r1!, {r0, r3, r4}", 4],
  ["b503  push {r0, r1, lr}", 4],
  ["bd01  pop {r0, pc}", 4],
  ["d000  beq .+4", 1],
  ["d100  bne .+4", 2],
  ["e000  b .+4", 2],
  ["f000 f800  bl .+4", 3],
  ["4710  bx r2", 2],
  ["4790  blx r2", 2],
  ["4697  mov pc, r2", 2],
  ["b672  cpsid i", 1],
  ["f3ef 8010  mrs r0, primask", 3],
  ["f3bf 8f5f  dmb", 3],
  ["f3bf 8f6f  isb", 3],
] as const) {
  test(`${listing} takes ${cycles} cycles`, () => {
    const rig = { main: [...code(listing), BKPT, BKPT], registers: { 1: RAM, 2: MAIN + 5, 13: STACK_TOP - 8 } };
    assert.is(runToBreakpoint(rig, ({ bus }) => bus.write(STACK_TOP - 4, MAIN + 5, 4)).cycles, cycles);
  });
}

test("a device on a single-cycle bus sees each access at its exact cycle", () => {
  const times: number[] = [];
  const main = code(`
    6008  str r0, [r1]
    46c0  nop
    6008  str r0, [r1]
    be00  bkpt 0`);
  runToBreakpoint({ main, registers: { 1: 0x6000_0000 } }, ({ bus, events }) => {
    const device = { table: [], read: () => 0, write: () => times.push(events.now) };
    bus.map({ base: 0x6000_0000, bytes: 4, device, extraCycles: -1 });
  });
  assert.equal(times, [1, 3]);
});

test("a write to flash is dropped", () => {
  const main = code(`
    6009  str r1, [r1]
    6808  ldr r0, [r1]
    be00  bkpt 0`);
  assert.is(runToBreakpoint({ main, registers: { 1: 8 } }).r[0], 0xffffffff);
});

for (const [listing, registers, message] of [
  ["6808  ldr r0, [r1]", { 1: RAM + 2 }, "0x00004100: it read 4 bytes at 0x20000002, which is not aligned"],
  ["8008  strh r0, [r1]", { 1: RAM + 0x8000 }, "0x00004100: it wrote 2 bytes at 0x20008000, where there is no memory"],
  ["b401  push {r0}", { 13: RAM }, "0x00004100: the stack has left RAM, at 0x1ffffffc"],
  ["de01  udf 1", {}, "0x00004100: it ran the undefined instruction 0xde01"],
  ["be01  bkpt 1", {}, "0x00004100: it ran a breakpoint instruction"],
  ["4788  blx r1", { 1: 0x5000 }, "0x00005000: it jumped without the Thumb bit (LR is 0x00004103)"],
  ["4770  bx lr", {}, "0xfffffffe: it jumped to where there is no code (LR is 0xffffffff)"],
  ["df00  svc 0", { 20: 1 }, "0x00004100: it made a supervisor call where its exception cannot be taken"],
] as const) {
  test(`${listing} can be a hard fault at ${message}`, () => {
    const { processor } = boot({ main: code(listing), registers });
    assert.throws(
      () => processor.run({ cycle: 100 }),
      (error: Error) => error instanceof ProcessorFault && error.message === `hard fault at ${message}`,
    );
  });
}

test("the microcode of every 16-bit opcode fits in the core words", () => {
  let longest = 0;
  for (let opcode = 0; opcode <= 0xffff; opcode++)
    longest = Math.max(longest, new Instruction(opcode << 16, MAIN).microcode.steps.length / 4);
  assert.ok(FIRST_TEMPORARY + longest <= CORE_WORD_COUNT, `${longest} steps`);
});

test.run();
