import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { RAM, startDma, type TestBoard, testBoard } from "../../../helpers/board.ts";

const GCLK = 0x4000_0c00;
const WDT = 0x4000_1000;
const RTC = 0x4000_1400;
const EVSYS = 0x4200_0400;
const TCC0 = 0x4200_2000;
const TC5 = 0x4200_3400;
const DAC = 0x4200_4800;
const TC5_IRQ = 20;
const SECOND = 48_000_000;

/** In match frequency mode. The library sets the period after the enable, and so does this. */
function startTc5(chip: TestBoard, top: number, prescaler = 0) {
  chip.write16(TC5, (prescaler << 8) | 0x22);
  chip.write16(TC5 + 0x18, top);
}

/** Gives a peripheral the 32,768 Hz crystal over `division`, through generator 4. */
function useCrystal(chip: TestBoard, peripheral: number, division: number) {
  chip.write32(GCLK + 8, (division << 8) | 4);
  chip.write32(GCLK + 4, 0x1_0504);
  chip.write16(GCLK + 2, 0x4400 | peripheral);
}

test("the sound timer interrupts every 1,088 cycles, until its flag is cleared", () => {
  const chip = testBoard();
  startTc5(chip, 1087);
  chip.write8(TC5 + 0x0d, 0x10);
  for (let period = 0; period < 3; period++) {
    chip.wait(1087);
    assert.not.ok(chip.isInterrupting(TC5_IRQ));
    chip.wait(1);
    assert.ok(chip.isInterrupting(TC5_IRQ));
    chip.write8(TC5 + 0x0e, 0x10);
  }
});

test("a TC counts and sets its flags as one that is stepped tick by tick", () => {
  const steps = fc.array(fc.record({ ticks: fc.nat(300), cleared: fc.nat(0x31) }), { maxLength: 12 });
  const property = fc.property(
    fc.integer({ min: 1, max: 200 }),
    fc.nat(220),
    fc.boolean(),
    steps,
    (top, cc1, on, run) => {
      const chip = testBoard();
      chip.write16(TC5 + 0x1a, cc1);
      startTc5(chip, top, 2);
      chip.write8(TC5 + 0x0d, on ? 0x10 : 0);
      let count = 0;
      let flags = 0;
      for (const { ticks, cleared } of run) {
        for (let tick = 0; tick < ticks; tick++) {
          if (count === top) flags |= 0x11;
          if (count === (cc1 || top)) flags |= 0x20;
          count = count === top ? 0 : count + 1;
        }
        chip.wait(4 * ticks);
        assert.equal([chip.read16(TC5 + 0x10), chip.read8(TC5 + 0x0e)], [count, flags]);
        chip.write8(TC5 + 0x0e, cleared);
        flags &= ~cleared;
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a count that is above a new top runs on through 0xFFFF", () => {
  const chip = testBoard();
  startTc5(chip, 1000);
  chip.wait(500);
  chip.write16(TC5 + 0x18, 99);
  chip.wait(0x10000 - 500 + 7);
  assert.is(chip.read16(TC5 + 0x10), 7);
});

test("a one-shot stops at its overflow, and a retrigger starts it again", () => {
  const chip = testBoard();
  chip.write8(TC5 + 0x05, 0x04);
  startTc5(chip, 99);
  chip.wait(1000);
  assert.equal([chip.read16(TC5 + 0x10), chip.read8(TC5 + 0x0f)], [0, 0x08]);
  chip.write8(TC5 + 0x05, 0x40);
  chip.wait(30);
  assert.equal([chip.read16(TC5 + 0x10), chip.read8(TC5 + 0x0f)], [30, 0]);
});

test("a TCC counts down from PER, on the clock that its generator gives it", () => {
  const chip = testBoard();
  useCrystal(chip, 26, 32);
  chip.write32(TCC0 + 0x40, 0x2_0000);
  chip.write32(TCC0 + 0x34, 0x1_8000);
  chip.write8(TCC0 + 0x05, 0x01);
  chip.write32(TCC0, 2);
  chip.wait(SECOND);
  assert.is(chip.read32(TCC0 + 0x34), 0x1_8000 - 1024);
});

test("the RTC counts 1,024 a second from the crystal over 32, and interrupts after its compare value", () => {
  const chip = testBoard();
  useCrystal(chip, 4, 32);
  chip.write32(RTC + 0x18, 2047);
  chip.write8(RTC + 0x07, 1);
  chip.write16(RTC, 2);
  chip.wait(2 * SECOND - 1);
  assert.equal([chip.read32(RTC + 0x10), chip.isInterrupting(3)], [2047, false]);
  chip.wait(1);
  assert.ok(chip.isInterrupting(3));
});

const clockValue = (year: number, month: number, day: number, hour = 0, minute = 0, second = 0) =>
  (year << 26) | (month << 22) | (day << 17) | (hour << 12) | (minute << 6) | second;

for (const [name, [year, month, day], after] of [
  ["into a leap day", [4, 2, 28], clockValue(4, 2, 29)],
  ["out of a plain February", [5, 2, 28], clockValue(5, 3, 1)],
  ["into the 31st of August", [5, 8, 30], clockValue(5, 8, 31)],
  ["out of September", [5, 9, 30], clockValue(5, 10, 1)],
  ["into a new year", [5, 12, 31], clockValue(6, 1, 1)],
] as const) {
  test(`the RTC's calendar passes midnight ${name}`, () => {
    const chip = testBoard();
    useCrystal(chip, 4, 32);
    chip.write16(RTC, 0x0a0a);
    chip.write32(RTC + 0x10, clockValue(year, month, day, 23, 59, 58));
    chip.wait(2 * SECOND);
    assert.is(chip.read32(RTC + 0x10), after);
  });
}

test("the watchdog resets the chip unless it is fed in time", () => {
  const chip = testBoard();
  // 16,384 periods of its 32,768 Hz clock.
  chip.write8(WDT, 2);
  chip.wait(SECOND / 2 - 1);
  chip.write8(WDT + 8, 0xa5);
  chip.wait(SECOND / 2 - 1);
  assert.is(chip.heard.watchdogs, 0);
  chip.wait(1);
  assert.is(chip.heard.watchdogs, 1);
});

test("an always-on watchdog can be fed, but neither stopped nor given longer (datasheet 18.8.1)", () => {
  const chip = testBoard();
  // 8,192 periods.
  chip.write8(WDT + 1, 0xa);
  chip.write8(WDT, 0x80);
  chip.write8(WDT, 0);
  chip.write8(WDT + 1, 0xb);
  chip.wait(SECOND / 8);
  chip.write8(WDT + 8, 0xa5);
  chip.wait(SECOND / 4 - 1);
  assert.is(chip.heard.watchdogs, 0);
  chip.wait(1);
  assert.is(chip.heard.watchdogs, 1);
});

const SAMPLES = { btctrl: 0x0501, beats: 3, source: RAM + 6 };

function dacLevelsOfThreePeriods(chip: TestBoard) {
  startTc5(chip, 999);
  return [0, 1, 2].map(() => {
    chip.wait(1000);
    return chip.read16(DAC + 8);
  });
}

test("a timer's overflow moves one sample to the DAC by DMA", () => {
  const chip = testBoard();
  chip.ram.set([10, 0, 20, 0, 30, 0]);
  startDma(chip, 0, 30, { ...SAMPLES, destination: DAC + 8 });
  assert.equal(dacLevelsOfThreePeriods(chip), [10, 20, 30]);
});

test("a timer's event starts the DAC, whose buffer the DMA keeps full", () => {
  const chip = testBoard();
  chip.ram.set([10, 0, 20, 0, 30, 0]);
  chip.write32(EVSYS + 4, 57 << 16);
  chip.write16(EVSYS + 8, 0x100 | 27);
  chip.write16(TC5 + 0x0a, 0x100);
  chip.write8(DAC + 2, 1);
  startDma(chip, 0, 40, { ...SAMPLES, destination: DAC + 0x0c });
  assert.equal(dacLevelsOfThreePeriods(chip), [10, 20, 30]);
});

test.run();
