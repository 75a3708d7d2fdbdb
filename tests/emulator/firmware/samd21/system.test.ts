import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { DMA_DESCRIPTORS, RAM, startDma, type TestBoard, testBoard } from "../../../helpers/board.ts";

const GCLK = 0x4000_0c00;
const NVMCTRL = 0x4100_4000;
const PORT = 0x4100_4400;
const IOBUS = 0x6000_0000;
const ADC = 0x4200_4000;

test("the port's SET, CLR and TGL registers act on one value, also by bytes and over the IOBUS", () => {
  const chip = testBoard();
  chip.write32(PORT + 0x98, 0x00f0_00f0);
  chip.write8(IOBUS + 0x96, 0x30);
  chip.write16(PORT + 0x9c, 0x0180);
  assert.equal(
    [chip.read32(PORT + 0x90), chip.read32(IOBUS + 0x98), chip.read32(PORT + 0x10)],
    [0xc0_0170, 0xc0_0170, 0],
  );
});

test("an input reads its pull resistor, which WRCONFIG can turn on", () => {
  const chip = testBoard();
  chip.write32(PORT + 0x18, 0b11 << 20);
  chip.write32(PORT + 0x28, 0xd306_0000 | (1 << 4));
  assert.is((chip.read32(PORT + 0x20) >> 20) & 3, 0b01);
  assert.equal([chip.read8(PORT + 0x40 + 20), chip.read8(PORT + 0x30 + 10)], [0x06, 0x03]);
});

test("writing only a clock's ID chooses which one reads back", () => {
  const chip = testBoard();
  chip.write16(GCLK + 2, 0x431c);
  chip.write16(GCLK + 2, 0x4018);
  chip.write8(GCLK + 2, 0x1c);
  assert.is(chip.read16(GCLK + 2), 0x431c);
});

function nvmCommand(chip: TestBoard, command: number, address: number) {
  chip.write32(NVMCTRL + 0x1c, address / 2);
  chip.write16(NVMCTRL, 0xa500 | command);
}

test("programming flash only clears bits, and erasing sets one row of them", () => {
  const chip = testBoard();
  for (const [address, word] of [
    [0x80fc, 0x1234_00ff],
    [0x80fc, 0xff00_0f0f],
    [0x8100, 0],
  ]) {
    chip.write32(address, word);
    nvmCommand(chip, 0x04, address);
  }
  assert.is(chip.read32(0x80fc), 0x1200_000f);
  nvmCommand(chip, 0x02, 0x8040);
  assert.equal([chip.read32(0x80fc), chip.read32(0x8100)], [0xffff_ffff, 0]);
});

test("the bootloader's flash is locked, and a command needs its key", () => {
  const chip = testBoard();
  chip.write32(0x100, 0);
  nvmCommand(chip, 0x04, 0x100);
  chip.write32(0x8000, 0);
  chip.write16(NVMCTRL, 0x0004);
  assert.equal([chip.read32(0x100), chip.read32(0x8000)], [0xffff_ffff, 0xffff_ffff]);
  assert.equal([chip.read16(NVMCTRL + 0x18), chip.read8(NVMCTRL + 0x14)], [0x0c, 3]);
});

function analogReadings(seed: number) {
  const chip = testBoard({ seed });
  // As Arduino sets it: 10 bits, the clock over 512, and 32 of those clocks to sample.
  chip.write16(ADC + 0x04, 0x720);
  chip.write8(ADC + 0x03, 0x3f);
  chip.write32(ADC + 0x10, 2);
  chip.write8(ADC, 2);
  return [0, 1, 2].map(() => {
    chip.write8(ADC + 0x0c, 2);
    chip.wait(38 * 512 - 1);
    assert.is(chip.read8(ADC + 0x18), 0);
    chip.wait(1);
    assert.is(chip.read8(ADC + 0x18), 1);
    return chip.read16(ADC + 0x1a);
  });
}

test("a conversion takes its time, and an open input gives 10 bits of noise that follow the seed", () => {
  assert.ok(analogReadings(1).every((reading) => reading < 1024));
  assert.equal(analogReadings(1), analogReadings(1));
  assert.not.equal(analogReadings(1), analogReadings(2));
});

for (const [name, zeroCycles, oneCycles] of [
  ["at the usual widths", 19, 43],
  ["at 0.5 and 0.55 µs", 24, 27],
] as const) {
  test(`the lights take green, red and blue from pulses sent ${name}, after a broken-off message`, () => {
    const chip = testBoard();
    chip.write32(PORT + 0x08, 1 << 13);
    for (const message of [[0xff], [0x01, 0x80, 0x5a, 0x00, 0xff, 0x10]]) {
      for (const bit of message.map((byte) => byte.toString(2).padStart(8, "0")).join("")) {
        chip.write32(PORT + 0x18, 1 << 13);
        chip.wait(bit === "1" ? oneCycles : zeroCycles);
        chip.write32(PORT + 0x14, 1 << 13);
        chip.wait(30);
      }
      chip.wait(2400);
    }
    assert.equal([...chip.board.lights.state.rgb.subarray(0, 7)], [0x80, 0x01, 0x5a, 0xff, 0x00, 0x10, 0]);
  });
}

test("a reset stops the timers and gives its cause", () => {
  const chip = testBoard();
  chip.write16(0x4200_3400, 0x22);
  chip.write8(0x4200_340d, 1);
  chip.wait(100);
  assert.ok(chip.isInterrupting(20));
  chip.board.chip.reset("watchdog", 0x4000);
  chip.wait(100_000);
  assert.equal([chip.isInterrupting(20), chip.read16(0x4200_3400), chip.read8(0x4000_0438)], [false, 0, 0x20]);
});

test("a register that is not modelled reads 0 and is named", () => {
  const chip = testBoard();
  assert.is(chip.read32(0x4200_5008), 0);
  assert.match(chip.heard.warnings[0], "0x42005008");
});

test("no accesses, by a program or by DMA, make a peripheral throw or stall", () => {
  const blocks = [0x4000_0c00, 0x4000_1000, 0x4000_1400, 0x4100_4000, 0x4100_4800, 0x4100_5000, 0x4100_5100];
  blocks.push(0x4200_0400, 0x4200_1800, 0x4200_2000, 0x4200_3400, 0x4200_4000, 0x4200_4800);
  const address = fc.tuple(fc.constantFrom(...blocks), fc.nat(0x4f)).map(([base, offset]) => base + offset);
  const value = fc.oneof(fc.constantFrom(0, 2, 0x0e, 0x22, -2), fc.integer());
  const access = fc.record({ address, value, size: fc.constantFrom(8, 16, 32), cycles: fc.nat(200) });
  const place = fc.oneof(address, fc.constantFrom(RAM + 0x100, 0x4200_1828, 0x4100_4810, 0x4100_4840));
  const transfer = fc.record({ btctrl: fc.nat(0xffff), beats: fc.nat(400), source: place, destination: place });
  const trigger = fc.constantFrom(0, 9, 10, 30, 39, 40);
  const accesses = fc.array(access, { minLength: 30, maxLength: 60 });
  const property = fc.property(transfer, trigger, fc.nat(3), accesses, (descriptor, source, action, list) => {
    const chip = testBoard();
    chip.write32(0x4200_1800, 0x0e);
    startDma(chip, 0, source, { ...descriptor, btctrl: descriptor.btctrl | 1, next: DMA_DESCRIPTORS }, action);
    chip.write32(0x4100_4810, 1);
    for (const { address, value, size, cycles } of list) {
      chip[`write${size}`](address, value);
      chip.wait(cycles);
      assert.ok(Number.isInteger(chip[`read${size}`](address)));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.run();
