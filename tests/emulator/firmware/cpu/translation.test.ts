import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { setting } from "../../../../emulator/firmware/bus/registers.ts";
import { merged } from "../../../../emulator/firmware/samd21/register-file.ts";
import {
  boot,
  bytesOf,
  code,
  MAIN,
  outcomeOf,
  RAM,
  type Rig,
  runToBreakpoint,
  SYSTICK,
  startSysTick,
  WAYS_TO_RUN,
} from "../../../helpers/processor.ts";

const COUNT_TICKS = code(`
  6838  ldr r0, [r7]
  3001  adds r0, #1
  6038  str r0, [r7]
  4770  bx lr`);

/** Waits for each tick through a function that uses the stack, and counts the ticks in r4. */
const WAIT_FOR_TICKS = code(`
  f000 f804  1: bl 2f
  42a0       cmp r0, r4
  d0fb       beq 1b
  3401       adds r4, #1
  e7f9       b 1b
  b510       2: push {r4, lr}
  683c       ldr r4, [r7]
  0020       movs r0, r4
  bd10       pop {r4, pc}`);

function startTicking(rig: Rig, periodCycles = 48_000) {
  const machine = boot({ handlers: { [SYSTICK]: COUNT_TICKS }, ...rig, registers: { 7: RAM, ...rig.registers } });
  startSysTick(machine.processor, periodCycles);
  return machine;
}

/** Runs for ten ticks in every way, checks that they agree, and returns a processor that translates. */
function runEveryWay(rig: Rig) {
  const machines = Object.values(WAYS_TO_RUN).map((options) => startTicking({ ...rig, ...options }));
  for (const machine of machines) {
    machine.processor.run({ cycle: 490_000 });
    assert.equal(outcomeOf(machine), outcomeOf(machines[0]));
  }
  return machines[2].processor;
}

test("a wait that makes calls and rewrites the stack is skipped", () => {
  const processor = runEveryWay({ main: WAIT_FOR_TICKS });
  assert.is(processor.registers[4], 10);
  assert.ok(processor.idleCycles > 370_000);
});

/** Each is done with one bit of the count of ticks in r0, and the flags set by that. */
const USES_OF_A_BIT = {
  countInMemory: code(`
    6939  ldr r1, [r7, #16]
    1809  adds r1, r0
    6139  str r1, [r7, #16]`),
  countInARegister: code("1824  adds r4, r0"),
  chooseALoad: code("5c3a  ldrb r2, [r7, r0]"),
  chooseAStore: code(`
    3015  adds r0, #21
    5438  strb r0, [r7, r0]`),
  chooseAWay: code(`
    d000  beq 1f
    2307  movs r3, #7`),
  storeAHalfword: code("8378  strh r0, [r7, #26]"),
  useTheStack: code(`
    b401  push {r0}
    bc20  pop {r5}`),
};

test("a compiled turn of a wait is used only while it would go the same way and change nothing", () => {
  const use = fc.tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom(...Object.values(USES_OF_A_BIT)));
  let idleCycles = 0;
  const property = fc.property(fc.array(use, { minLength: 1, maxLength: 3 }), (uses) => {
    // ldr r0, [r7]; lsls r0, #(31 - bit); lsrs r0, #31
    const body = uses.flatMap(([bit, work]) => [0x6838, (31 - bit) << 6, 0x0fc0, ...work]);
    const main = [...body, 0xe800 - body.length - 2];
    const machines = [{ shortcuts: [] }, {}].map((options) => startTicking({ main, ...options }, 3000));
    for (let cycle = 5000; cycle < 150_000; cycle += 5000) {
      for (const { processor } of machines) processor.run({ cycle });
      assert.equal(outcomeOf(machines[1]), outcomeOf(machines[0]));
    }
    idleCycles += machines[1].processor.idleCycles;
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
  assert.ok(idleCycles > 2_000_000);
});

test("a loop that counts in memory is not a wait", () => {
  const main = code(`
    6878  1: ldr r0, [r7, #4]
    3001  adds r0, #1
    6078  str r0, [r7, #4]
    2000  movs r0, #0
    e7fa  b 1b`);
  assert.is(runEveryWay({ main }).idleCycles, 0);
});

test("a loop that reads a running counter is not a wait", () => {
  const main = code(`
    6808  1: ldr r0, [r1]
    0bc0  lsrs r0, #15
    d1fc  bne 1b
    3401  adds r4, #1
    e7fa  b 1b`);
  assert.is(runEveryWay({ main, registers: { 1: 0xe000e018 } }).idleCycles, 0);
});

test("a hot load can turn from RAM to flash, and a hot call to another function", () => {
  // Both follow the count of ticks: the load from the second, and the call from the fourth.
  const main = code(`
    6838  1: ldr r0, [r7]
    0039  movs r1, r7
    002a  movs r2, r5
    2802  cmp r0, #2
    d303  bcc 2f
    2100  movs r1, #0
    2804  cmp r0, #4
    d300  bcc 2f
    3202  adds r2, #2
    880b  2: ldrh r3, [r1]
    18e4  adds r4, r3
    4790  blx r2
    e7f2  b 1b
    3401  adds r4, #1
    3403  adds r4, #3
    4770  bx lr`);
  runEveryWay({ main, registers: { 5: MAIN + 27 } });
});

/** Each takes two halfwords. */
const WAYS_TO_AN_ADDRESS = {
  "at an address in a register": "46c0  nop\n46c0  nop",
  "at a constant address": "2142  movs r1, #0x42\n0609  lsls r1, r1, #24",
};

for (const [where, setAddress] of Object.entries(WAYS_TO_AN_ADDRESS)) {
  test(`a plain register ${where} is read, and written with what it holds, without its device and in the same time`, () => {
    const main = code(`
    ${setAddress}
    6808  ldr r0, [r1]
    6008  str r0, [r1]
    788a  ldrb r2, [r1, #2]
    708a  strb r2, [r1, #2]
    18a4  adds r4, r2
    683b  ldr r3, [r7]
    804b  strh r3, [r1, #2]
    e7f5  b main`);
    const runs = Object.values(WAYS_TO_RUN).map((options) => {
      const machine = startTicking({ main, registers: { 1: 0x4200_0000 }, ...options });
      const { bus, events } = machine.processor;
      const storage = bus.memory.allocate(4).fill(0x1234);
      const changes: number[] = [];
      let calls = 0;
      const device = {
        table: [setting("PLAIN", 0, 4, storage)],
        read(offset: number) {
          calls++;
          return storage[0] >> (8 * offset);
        },
        write(offset: number, value: number, size: 1 | 2 | 4) {
          const word = merged(storage[0], offset, value, size);
          if (word !== storage[0]) changes.push(events.now, word);
          storage[0] = word;
        },
      };
      bus.map({ base: 0x4200_0000, bytes: 4, device, extraCycles: 3 });
      machine.processor.run({ cycle: 490_000 });
      return { outcome: { ...outcomeOf(machine), changes }, calls };
    });
    assert.is(runs[0].outcome.changes.length, 2 * 10);
    for (const { outcome, calls } of runs.slice(1)) {
      assert.equal(outcome, runs[0].outcome);
      assert.ok(calls < runs[0].calls / 100, `${calls} reads reached the device`);
    }
  });
}

test("calls that never return do not overflow the host's stack", () => {
  assert.ok(runEveryWay({ main: code("f7ff fffe  bl .") }).instructions > 160_000);
});

test("recursion goes as deep as the guest's stack allows", () => {
  const main = code(`
    f000 f801  bl 1f
    be00       bkpt 0
    b500       1: push {lr}
    3801       subs r0, #1
    d001       beq 2f
    f7ff fffb  bl 1b
    3401       2: adds r4, #1
    bd00       pop {pc}`);
  assert.is(runToBreakpoint({ main, registers: { 0: 8000 } }).r[4], 8000);
});

test("hot code in RAM runs as it was last written", () => {
  // Each turn rewrites `adds r4, #n` with the low byte of its count.
  const main = code(`
    7038  1: strb r0, [r7]
    4788  blx r1
    3801  subs r0, #1
    d1fb  bne 1b
    be00  bkpt 0`);
  const { r } = runToBreakpoint({ main, registers: { 0: 2560, 1: RAM + 1, 7: RAM } }, ({ memory }) => {
    memory.state.ram.set(bytesOf([0x3400, 0x4770]));
  });
  assert.is(r[4], (10 * 255 * 256) / 2);
});

const ADD_LITERAL = code(`
  493f       1: ldr r1, [pc, #252]
  1864       adds r4, r1
  f000 f803  bl 2f
  3801       subs r0, #1
  d1f9       bne 1b
  be00       bkpt 0
  6030       2: str r0, [r6]
  4770       bx lr`);

for (const [what, address, halfwords, expected] of [
  ["a literal", MAIN + 256, [3, 0], 5000 + 3 * 5000],
  ["an instruction", MAIN + 2, code("3407  adds r4, #7"), 5000 + 7 * 5000],
] as const) {
  test(`reprogramming ${what} takes effect in the translated code that is running`, () => {
    const { r } = runToBreakpoint(
      { main: ADD_LITERAL, registers: { 0: 10_000, 6: 0x4100_4000 } },
      ({ bus, memory }) => {
        memory.programFlash(MAIN + 256, bytesOf([1, 0]));
        const write = (_: number, count: number) =>
          count === 5001 && memory.programFlash(address, bytesOf([...halfwords]));
        bus.map({ base: 0x4100_4000, bytes: 4, device: { table: [], read: () => 0, write } });
      },
    );
    assert.is(r[4], expected);
  });
}

test("a checkpoint replaces the code that another processor has translated", () => {
  const original = startTicking({ main: WAIT_FOR_TICKS });
  const other = startTicking({ main: [0x3501, 0xe7fd] });
  for (const { processor } of [original, other]) processor.run({ cycle: 100_000 });
  other.processor.restore(structuredClone(original.processor.save()));
  for (const { processor } of [original, other]) processor.run({ cycle: 300_000 });
  assert.equal(outcomeOf(other), outcomeOf(original));
});

test("where generated code is forbidden, the interpreter runs and still skips waits", () => {
  const { Module } = WebAssembly;
  const forbid = () => {
    throw new WebAssembly.CompileError("refused by the content security policy");
  };
  WebAssembly.Module = new Proxy(Module, { construct: forbid });
  try {
    assert.ok(runEveryWay({ main: WAIT_FOR_TICKS }).idleCycles > 370_000);
  } finally {
    WebAssembly.Module = Module;
  }
});

test.run();
