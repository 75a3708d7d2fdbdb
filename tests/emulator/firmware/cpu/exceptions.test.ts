import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  boot,
  code,
  handlerAddress,
  IRQ0,
  MAIN,
  NMI,
  PENDSV,
  RAM,
  runToBreakpoint,
  STACK_TOP,
  SVCALL,
  SYSTICK,
  startSysTick,
} from "../../../helpers/processor.ts";

const [SYST_CSR, SYST_CVR, ISER, ISPR, ICPR, IPR0] = [0x010, 0x018, 0x100, 0x200, 0x280, 0x400].map(systemRegister);
const [ICSR, VTOR, AIRCR] = [0xd04, 0xd08, 0xd0c].map(systemRegister);
const BREAK = code("be00  bkpt 0");
const RETURN = code("4770  bx lr");
const SVC_THEN_BREAK = [...code("df00  svc 0"), ...BREAK];
/** Writes r1 to the register at r0, and lets interrupts in. */
const WRITE_REGISTER = code(`
  6001       str r1, [r0]
  f3bf 8f6f  isb`);

function systemRegister(offset: number) {
  return 0xe000e000 + offset;
}

/** Appends a hexadecimal digit to r4, so that r4 tells the order in which things ran. */
function note(digit: number) {
  return [0x0124, 0x3400 | digit];
}

test("entry stacks eight words, padded to a multiple of 8, in 15 cycles", () => {
  const registers = { 0: 10, 1: 11, 2: 12, 3: 13, 12: 14, 14: 15, 16: 1 };
  const { r, word, cycles } = runToBreakpoint({ main: SVC_THEN_BREAK, handlers: { [SVCALL]: BREAK }, registers });
  assert.is(r[13], STACK_TOP - 36);
  const frame = [0, 4, 8, 12, 16, 20, 24, 28].map((offset) => word(r[13] + offset));
  assert.equal(frame, [10, 11, 12, 13, 14, 15, MAIN + 2, 0x8100_0200]);
  assert.is(r[14], 0xfffffff9);
  assert.is(cycles, 1 + 15);
});

test("return restores the registers and undoes the padding", () => {
  const handler = code(`
    f3ef 8405  mrs r4, ipsr
    2000       movs r0, #0
    4770       bx lr`);
  const { r, processor } = runToBreakpoint({
    main: SVC_THEN_BREAK,
    handlers: { [SVCALL]: handler },
    registers: { 0: 7 },
  });
  assert.equal([r[0], r[4], r[13], processor.registers[17]], [7, SVCALL, STACK_TOP, 0]);
});

test("a thread on the process stack is stacked there, and its handler runs on the main stack", () => {
  const main = code(`
    f380 8809  msr psp, r0
    f381 8814  msr control, r1
    df00       svc 0
    be00       bkpt 0`);
  const handler = code(`
    466c       mov r4, sp
    f3ef 8509  mrs r5, psp
    4676       mov r6, lr
    4770       bx lr`);
  const { r } = runToBreakpoint({ main, handlers: { [SVCALL]: handler }, registers: { 0: RAM + 0x100, 1: 2 } });
  assert.equal([r[4], r[5], r[6], r[13]], [STACK_TOP, RAM + 0xe0, 0xfffffffd, RAM + 0x100]);
});

test("a handler can return somewhere else", () => {
  const handler = code(`
    9106  str r1, [sp, #24]
    4770  bx lr`);
  const main = [...SVC_THEN_BREAK, ...note(1), ...BREAK];
  assert.is(runToBreakpoint({ main, handlers: { [SVCALL]: handler }, registers: { 1: MAIN + 4 } }).r[4], 1);
});

test("pending interrupts run by priority, and then by number", () => {
  const handlers = Object.fromEntries([0, 1, 2].map((irq) => [IRQ0 + irq, [...note(irq + 1), ...RETURN]]));
  const { r } = runToBreakpoint(
    { main: [...WRITE_REGISTER, ...BREAK], handlers, registers: { 0: ISPR, 1: 7 } },
    ({ bus }) => {
      bus.write(IPR0, 0x40_80_80, 4);
      bus.write(ISER, 7, 4);
    },
  );
  assert.is(r[4], 0x312);
});

for (const [name, priorities, order] of [
  ["a more urgent interrupt pre-empts a handler", 0x40_80, 0x132],
  ["an equally urgent interrupt waits for a handler", 0x80_80, 0x123],
] as const) {
  test(name, () => {
    const handlers = {
      [IRQ0]: [...note(1), ...code("2102  movs r1, #2"), ...WRITE_REGISTER, ...note(2), ...RETURN],
      [IRQ0 + 1]: [...note(3), ...RETURN],
    };
    const { r } = runToBreakpoint(
      { main: [...WRITE_REGISTER, ...BREAK], handlers, registers: { 0: ISPR, 1: 1 } },
      ({ bus }) => {
        bus.write(IPR0, priorities, 4);
        bus.write(ISER, 3, 4);
      },
    );
    assert.is(r[4], order);
  });
}

test("a priority can be written as a byte, and keeps its top two bits", () => {
  const { bus } = boot({ main: BREAK }).processor;
  bus.write(IPR0 + 2, 0xff, 1);
  bus.write(IPR0 + 3, 0x40, 1);
  assert.is(bus.read(IPR0, 4), 0x40c0_0000);
});

test("PRIMASK holds back PendSV until it is cleared, but not NMI", () => {
  const main = [
    ...code("b672  cpsid i"),
    ...WRITE_REGISTER,
    ...note(1),
    ...code("b662  cpsie i"),
    ...note(2),
    ...BREAK,
  ];
  const handlers = { [NMI]: [...note(3), ...RETURN], [PENDSV]: [...note(4), ...RETURN] };
  assert.is(runToBreakpoint({ main, handlers, registers: { 0: ICSR, 1: 0x9000_0000 } }).r[4], 0x3142);
});

test("a line that is still high when its handler returns interrupts again", () => {
  const handlers = { [IRQ0]: [...note(1), ...WRITE_REGISTER, ...RETURN] };
  const { r } = runToBreakpoint({ main: BREAK, handlers, registers: { 0: 0x4000_0000 } }, (processor) => {
    const line = processor.interruptLine(0);
    let writes = 0;
    processor.bus.map({
      base: 0x4000_0000,
      bytes: 4,
      device: { table: [], read: () => 0, write: () => line.set(++writes < 3) },
    });
    processor.bus.write(ISER, 1, 4);
    line.set(true);
  });
  assert.is(r[4], 0x111);
});

test("a pending interrupt can be cleared only once its line is low", () => {
  const { processor } = boot({ main: BREAK });
  const pendingAfterClear = [true, false].map((high) => {
    processor.interruptLine(5).set(high);
    processor.bus.write(ICPR, 1 << 5, 4);
    return processor.bus.read(ISPR, 4);
  });
  assert.equal(pendingAfterClear, [1 << 5, 0]);
});

test("WFI sleeps until an interrupt, even a masked one, and the time counts as idle", () => {
  const main = code(`
    b672  cpsid i
    bf30  wfi
    be00  bkpt 0`);
  const { cycles, processor } = runToBreakpoint({ main }, (cpu) => startSysTick(cpu, 48_000));
  assert.is(cycles, 48_000);
  assert.is(processor.idleCycles, 48_000 - 3);
  assert.ok(processor.bus.read(ICSR, 4) & (1 << 26), "PENDSTSET");
});

test("SysTick counts down, wraps, and clears COUNTFLAG when it is read", () => {
  const { processor } = boot({ main: BREAK });
  const { bus, events } = processor;
  startSysTick(processor, 100);
  const counts = [0, 1, 60, 100, 101].map((cycle) => {
    events.advanceTo(cycle);
    return bus.read(SYST_CVR, 4);
  });
  assert.equal(counts, [0, 99, 40, 0, 99]);
  assert.equal([bus.read(SYST_CSR, 4), bus.read(SYST_CSR, 4)], [0x10007, 7]);
});

test("SysTick keeps its pace past 2^32 cycles", () => {
  const { processor } = boot({ main: code("e7fe  b ."), handlers: { [SYSTICK]: [0x3401, ...RETURN] } });
  startSysTick(processor, 10_000_000);
  processor.run({ cycle: 10_000_000_500 });
  assert.is(processor.registers[4], 1000);
  // Each tick takes 15 + 1 + 2 + 10 cycles for two instructions, and the rest goes in branches of two cycles.
  assert.is(processor.instructions, 2000 + (10_000_000_500 - 28_000) / 2);
});

test("VTOR moves the vector table to RAM", () => {
  const rig = { main: SVC_THEN_BREAK, handlers: { [PENDSV]: [...note(9), ...RETURN] } };
  const { r } = runToBreakpoint(rig, ({ bus }) => {
    bus.write(RAM + 4 * SVCALL, handlerAddress(PENDSV) + 1, 4);
    bus.write(VTOR, RAM, 4);
  });
  assert.is(r[4], 9);
});

for (const [value, expected] of [
  [0x05fa_0004, 1],
  [0x0000_0004, 0],
]) {
  test(`writing ${value.toString(16)} to AIRCR asks for ${expected} resets`, () => {
    let resets = 0;
    const main = [...WRITE_REGISTER, ...code("e7fe  b .")];
    const { processor } = boot({ main, registers: { 0: AIRCR, 1: value }, onResetRequest: () => resets++ });
    processor.run({ cycle: 1001 });
    assert.equal([resets, processor.cycles], [expected, expected ? 5 : 1001]);
  });
}

test.run();
