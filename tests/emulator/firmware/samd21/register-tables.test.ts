// The shortcuts trust each device's table of registers. This holds every device on the bus to its table, in random states.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../../../../core/random.ts";
import type { Window } from "../../../../emulator/firmware/bus/bus.ts";
import { Read, Write } from "../../../../emulator/firmware/bus/registers.ts";
import { saveStates } from "../../../../emulator/firmware/bus/saved-state.ts";
import { type TestBoard, testBoard } from "../../../helpers/board.ts";
import { type Access, accessTo, anyValue, DEVICES, STARTERS } from "../../../helpers/random-devices.ts";

const LONGEST_WAIT = 100_000;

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
  const snapshot = () => [saveStates({ chip: board.chip, events }), processor.save().parts.nvic];
  const broken: string[] = [];
  const demand = (holds: boolean, { window, register }: Access, promise: string) => {
    if (!holds) broken.push(`${register[0]} at 0x${(window.base >>> 0).toString(16)}: ${promise}`);
  };
  const someAccesses = (count: number) => accesses().filter(() => random.below(all.length) < count);

  for (const start of STARTERS) if (random.below(3) > 0) start(chip, random);
  for (const access of someAccesses(random.below(40))) write(access, anyValue(random));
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
    const [value, otherValues] = [anyValue(random), others.map(read)];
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

const { TC5, TCC0, RTC, ADC, DMAC, SERCOM4, SYSTICK } = DEVICES;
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
