// The shortcuts trust each device's table of registers. This holds every device on the bus to its table, in random states.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../../../../core/random.ts";
import type { Window } from "../../../../emulator/firmware/bus/bus.ts";
import { Read, type Register, Write } from "../../../../emulator/firmware/bus/registers.ts";
import { saveStates } from "../../../../emulator/firmware/bus/saved-state.ts";
import { RAM, startDma, type TestBoard, testBoard } from "../../../helpers/board.ts";

const [SERCOM4, TC3, TC5, TCC0, ADC, DAC] = [0x1800, 0x2c00, 0x3400, 0x2000, 0x4000, 0x4800].map(
  (at) => 0x4200_0000 + at,
);
const [WDT, RTC, DMAC, SYSTICK] = [0x4000_1000, 0x4000_1400, 0x4100_4800, 0xe000_e010];
const LONGEST_WAIT = 100_000;

/** Random writes seldom get anything going, so these do. */
const STARTERS: ((chip: TestBoard, random: Random) => void)[] = [
  (chip, random) => {
    chip.write16(TC5 + 0x18, 100 + random.below(3000));
    chip.write8(TC5 + 0x0d, 0x10);
    chip.write16(TC5, 0x22);
  },
  (chip) => chip.write16(TC3, 0x02),
  (chip) => chip.write32(TCC0, 0x02),
  (chip) => chip.write16(RTC, 0x02),
  (chip) => chip.write8(WDT, 0x02),
  (chip) => chip.write8(DAC, 0x02),
  (chip) => {
    chip.write16(ADC + 0x04, 0x0304);
    chip.write8(ADC, 0x02);
  },
  (chip) => {
    chip.write32(SYSTICK + 4, 47_999);
    chip.write32(SYSTICK, 7);
  },
  (chip, random) => {
    chip.write32(SERCOM4 + 0x04, 1 << 17);
    chip.write32(SERCOM4, 0x0e);
    const beats = 1 + random.below(2000);
    startDma(chip, 0, 10, { btctrl: 0x0409, beats, source: RAM + beats, destination: SERCOM4 + 0x28 });
  },
];

interface Access {
  window: Window;
  register: Register;
  offset: number;
  size: 1 | 2 | 4;
}

function accessTo(window: Window, register: Register, random: Random): Access {
  const [, start, bytes] = register;
  const sizes = ([1, 2, 4] as const).filter((size) => size <= bytes && start % size === 0);
  const size = sizes[random.below(sizes.length)];
  return { window, register, size, offset: start + size * random.below(Math.floor(bytes / size)) };
}

/** What is wrong with the tables, in the state that this seed leads to. */
function brokenPromises(seed: number, tamper?: (chip: TestBoard) => void): string[] {
  const random = new Random(seed);
  const chip = testBoard();
  const { processor, events, board } = chip;
  const { bus } = processor;
  tamper?.(chip);
  const all = bus.windows.flatMap((window) => window.device.table.map((register) => ({ window, register })));
  const accesses = () => all.map(({ window, register }) => accessTo(window, register, random));
  const read = ({ window, offset, size }: Access) => bus.read(window.base + offset, size);
  const write = ({ window, offset, size }: Access, value: number) => bus.write(window.base + offset, value, size);
  const anyValue = () => [random.uint32(), 1 << random.below(32), random.below(256)][random.below(3)];
  const snapshot = () => [saveStates({ chip: board.chip, events }), processor.save().parts.nvic];
  const broken: string[] = [];
  const demand = (holds: boolean, { window, register }: Access, promise: string) => {
    if (!holds) broken.push(`${register[0]} at 0x${(window.base >>> 0).toString(16)}: ${promise}`);
  };
  const someAccesses = (count: number) => accesses().filter(() => random.below(all.length) < count);

  for (const start of STARTERS) if (random.below(3) > 0) start(chip, random);
  for (const access of someAccesses(random.below(40))) write(access, anyValue());
  chip.wait(random.below(5000));

  const steady = accesses().filter(({ register }) => register[3] === Read.Steady);
  const before = snapshot();
  const values = steady.map(read);
  if (!isDeepStrictEqual(snapshot(), before)) broken.push("reading the steady registers changed something");
  events.advanceTo(Math.min(events.state.firstDue - 1, events.now + LONGEST_WAIT));
  for (const access of accesses().filter(({ register }) => register[3] === Read.Live)) {
    const first = read(access);
    demand(read(access) === first, access, "a read changes nothing");
  }
  for (const [index, access] of steady.entries())
    demand(read(access) === values[index], access, "steady until an alarm");

  const periodic = steady.filter(({ window }) => window.device.isPeriodic?.());
  const periodicValues = periodic.map(read);
  for (let rings = 0; rings < 5 && events.state.count > 0 && !events.state.periods[events.state.first]; rings++) {
    if (events.state.firstDue === events.state.secondDue) break;
    events.advanceTo(events.state.firstDue);
  }
  for (const [index, access] of periodic.entries()) {
    demand(read(access) === periodicValues[index], access, "only a repeating alarm changes a periodic device");
  }

  const plain = steady.filter(({ register }) => register[5]);
  const { first, firstDue, secondDue, periods } = events.state;
  const plainValues = plain.map(read);
  if (periods[first] > 0 && firstDue < secondDue) events.advanceTo(firstDue);
  for (const [index, access] of plain.entries()) {
    demand(read(access) === plainValues[index], access, "no repeating alarm changes a plain register");
  }

  for (const access of someAccesses(30)) {
    const [, , , , kind, storage] = access.register;
    if (storage) {
      const state = snapshot();
      const held = ((storage[0] >> (8 * (access.offset & 3))) & (-1 >>> (32 - 8 * access.size))) | 0;
      demand(read(access) === held, access, "a plain register holds its storage");
      if (kind !== Write.Acts) write(access, held);
      demand(isDeepStrictEqual(snapshot(), state), access, "writing what a plain register holds does nothing");
    }
    if (kind === Write.Acts) continue;
    const others = steady.filter(({ window, register }) => window === access.window && register !== access.register);
    const [value, otherValues] = [anyValue(), others.map(read)];
    write(access, value);
    const once = snapshot();
    write(access, value);
    demand(isDeepStrictEqual(snapshot(), once), access, "a write is idempotent");
    if (kind !== Write.Output) continue;
    demand(storage !== undefined, access, "an output is plain");
    demand(isDeepStrictEqual(others.map(read), otherValues), access, "an output changes no other");
  }
  return broken;
}

test("every device keeps the promises of its table", () => {
  const property = fc.property(fc.noBias(fc.integer()), (seed) => assert.equal(brokenPromises(seed), []));
  const numRuns = Number(process.env.RANDOM_PROGRAMS ?? 60);
  fc.assert(property, { seed: 1, numRuns, endOnFailure: true, includeErrorInReport: true });
});

for (const [name, base] of Object.entries({ TC5, TCC0, RTC, ADC, DMAC, SERCOM4, SYSTICK })) {
  test(`a table that calls every register of ${name} steady is caught`, () => {
    const tamper = ({ processor }: TestBoard) => {
      const { device } = processor.bus.find(base) as Window;
      Object.assign(device, { table: device.table.map((register) => register.with(3, Read.Steady)) });
    };
    assert.ok(Array.from({ length: 30 }, (_, seed) => seed).some((seed) => brokenPromises(seed, tamper).length > 0));
  });
}

test.run();
