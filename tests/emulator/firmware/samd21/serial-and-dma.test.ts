import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import type { PanelTransfer } from "../../../../emulator/board/machine.ts";
import {
  DMA_DESCRIPTORS,
  DMA_WRITE_BACK,
  RAM,
  startDma,
  type TestBoard,
  testBoard,
  writeDescriptor,
} from "../../../helpers/board.ts";

const PORT_B = 0x4100_4480;
const DMAC = 0x4100_4800;
const SERCOM0 = 0x4200_0800;
const SERCOM3 = 0x4200_1400;
const SERCOM4 = 0x4200_1800;
const [INTFLAG, STATUS, DATA] = [0x18, 0x1a, 0x28];
const [DRE, TXC, RXC] = [1, 2, 4];
const [CHCTRLA, CHCTRLB, CHINTFLAG] = [DMAC + 0x40, DMAC + 0x44, DMAC + 0x4e];
const [TCMPL, SUSP] = [2, 4];
const [BUTTONS_CS, PANEL_CS, PANEL_DC] = [1 << 3, 1 << 22, 1 << 23];
const [RECEIVE, TRANSMIT] = [9, 10];

function spiBoard(baud = 0, options = {}) {
  const chip = testBoard(options);
  chip.write32(SERCOM4 + 0x04, 1 << 17);
  chip.write8(SERCOM4 + 0x0c, baud);
  chip.write32(SERCOM4, 0x0e);
  return chip;
}

/** With the panel selected, and waiting for pixels at its top left corner. */
function panelBoard(options = {}) {
  const chip = spiBoard(0, options);
  chip.board.panel.wake();
  chip.write32(PORT_B + 0x08, PANEL_CS | PANEL_DC);
  chip.write8(SERCOM4 + DATA, 0x2c);
  chip.wait(16);
  chip.write32(PORT_B + 0x18, PANEL_DC);
  return chip;
}

function block(start: number, bytes: number, blockAction = 0, next = 0) {
  return {
    btctrl: 0x401 | (blockAction << 3),
    beats: bytes,
    source: RAM + start + bytes,
    destination: SERCOM4 + DATA,
    next,
  };
}

function panelBytes(chip: TestBoard, count: number) {
  chip.board.chip.catchUp();
  return [...chip.board.panel.readScreen().subarray(0, count / 2)].flatMap((pixel) => [pixel >> 8, pixel & 0xff]);
}

const resume = (chip: TestBoard) => chip.write32(CHCTRLB, chip.read32(CHCTRLB) | (2 << 24));

test("an SPI byte takes 16 x (BAUD + 1) cycles, and one more can wait behind it", () => {
  const chip = spiBoard(1);
  chip.write8(SERCOM4 + DATA, 1);
  assert.is(chip.read8(SERCOM4 + INTFLAG), DRE);
  chip.write8(SERCOM4 + DATA, 2);
  const flags = [31, 1, 31, 1].map((cycles) => {
    chip.wait(cycles);
    return chip.read8(SERCOM4 + INTFLAG);
  });
  assert.equal(flags, [0, DRE | RXC, DRE | RXC, DRE | TXC | RXC]);
  assert.is(chip.read8(SERCOM4 + DATA), 0xff);
});

test("the receiver keeps two bytes, and a third overflows it", () => {
  const chip = spiBoard();
  chip.write32(PORT_B + 0x08, BUTTONS_CS);
  for (const buttons of [0x01, 0x10, 0x80]) {
    chip.board.spiBus.state.buttons = buttons;
    chip.write8(SERCOM4 + DATA, 0);
    chip.wait(16);
    chip.read8(SERCOM4 + INTFLAG);
  }
  assert.is(chip.read16(SERCOM4 + STATUS), 4);
  assert.equal([chip.read8(SERCOM4 + DATA), chip.read8(SERCOM4 + DATA)], [0xfe, 0xef]);
  assert.is(chip.read8(SERCOM4 + INTFLAG) & RXC, 0);
});

test("a receiving channel fills its own block and no more, however many before it have invalid descriptors", () => {
  for (let invalid = 0; invalid <= 6; invalid++) {
    const chip = spiBoard();
    const source = SERCOM4 + DATA;
    startDma(chip, 1, RECEIVE, { btctrl: 0x0801, beats: 8, source, destination: RAM + 0x1008 });
    for (let i = 0; i < invalid; i++) startDma(chip, 2 + i, RECEIVE, { btctrl: 0, beats: 8, source, destination: RAM });
    startDma(chip, 2 + invalid, RECEIVE, { btctrl: 0x0801, beats: 4, source, destination: RAM + 0x2004 });
    chip.write32(PORT_B + 0x08, BUTTONS_CS);
    startDma(chip, 0, TRANSMIT, { btctrl: 0x0401, beats: 300, source: RAM + 0x3000, destination: source });
    chip.write32(RAM + 0x2004, 0x1234);
    chip.wait(10_000);
    assert.equal([chip.read32(RAM + 0x2000) | 0, chip.read32(RAM + 0x2004)], [-1, 0x1234], `${invalid} invalid`);
  }
});

test("a USART at 9,600 baud sends a byte in 50,000 cycles, and interrupts when it has room", () => {
  const chip = testBoard();
  // 48 MHz / (16 x 312.5), in the fractional form.
  chip.write16(SERCOM0 + 0x0c, (4 << 13) | 312);
  chip.write32(SERCOM0, 0x2006);
  for (const letter of "ok") chip.write16(SERCOM0 + DATA, letter.charCodeAt(0));
  chip.write8(SERCOM0 + 0x16, DRE);
  chip.wait(49_999);
  assert.equal([chip.heard.serial, chip.isInterrupting(9)], ["", false]);
  chip.wait(1);
  assert.equal([chip.heard.serial, chip.isInterrupting(9)], ["o", true]);
});

test("the SPI port is idle before its first byte, and works without being given a mode", () => {
  const chip = testBoard();
  chip.write32(SERCOM4 + 0x04, 1 << 17);
  chip.write32(SERCOM4, 0x02);
  assert.is(chip.read8(SERCOM4 + INTFLAG), DRE | TXC);
  chip.write8(SERCOM4 + DATA, 1);
  assert.is(chip.read8(SERCOM4 + INTFLAG), DRE);
  chip.wait(16);
  assert.is(chip.read8(SERCOM4 + INTFLAG), DRE | TXC | RXC);
});

test("printing to a serial port that was never set up does not hang", () => {
  const chip = testBoard();
  chip.write16(SERCOM0 + DATA, "!".charCodeAt(0));
  assert.equal([chip.read8(SERCOM0 + INTFLAG), chip.heard.serial], [DRE | TXC, "!"]);
});

test("nothing answers an I²C address, and a stop frees the bus", () => {
  const chip = testBoard();
  chip.write32(SERCOM3, 0x16);
  chip.write32(SERCOM3 + 0x24, 0x3c << 1);
  assert.equal([chip.read8(SERCOM3 + INTFLAG), chip.read16(SERCOM3 + STATUS)], [1, 0x24]);
  chip.write32(SERCOM3 + 0x04, 3 << 16);
  assert.is(chip.read16(SERCOM3 + STATUS) & 0x30, 0x10);
});

test("a whole screen crosses the bus in 13.65 ms", () => {
  const transfers: PanelTransfer[] = [];
  const chip = panelBoard({ onTransfer: (transfer: PanelTransfer) => transfers.push(transfer) });
  writeDescriptor(chip, RAM + 0x6000, block(0, 20480));
  startDma(chip, 0, TRANSMIT, block(0, 20480, 0, RAM + 0x6000));
  chip.wait(655_359);
  assert.is(chip.read8(SERCOM4 + INTFLAG) & TXC, 0);
  chip.wait(1);
  assert.is(chip.read8(SERCOM4 + INTFLAG) & TXC, TXC);
  assert.equal(
    transfers.map(({ firstRow, lastRow }) => [firstRow, lastRow]),
    [
      [0, 63],
      [64, 127],
    ],
  );
  assert.is((transfers[1].endMs - transfers[0].startMs).toFixed(2), "13.65");
});

test("a last block raises TCMPL whatever its BLOCKACT, disables its channel and is written back", () => {
  const chip = panelBoard();
  startDma(chip, 2, TRANSMIT, block(0, 512));
  chip.wait(510 * 16 - 1);
  assert.not.ok(chip.isInterrupting(6));
  chip.wait(1);
  assert.ok(chip.isInterrupting(6));
  assert.equal([chip.read16(DMAC + 0x20), chip.read8(CHCTRLA), chip.read16(DMA_WRITE_BACK + 32 + 2)], [0x202, 0, 0]);
  chip.write8(CHINTFLAG, TCMPL);
  assert.not.ok(chip.isInterrupting(6));
});

test("a RESUME during a block cancels one suspension, and a descriptor is fetched only when the channel resumes", () => {
  const chip = panelBoard();
  chip.ram.fill(1, 0, 8).fill(2, 8, 16).fill(3, 16, 24);
  writeDescriptor(chip, RAM + 0x6000, block(8, 8, 3, DMA_DESCRIPTORS));
  startDma(chip, 0, TRANSMIT, block(0, 8, 3, RAM + 0x6000));
  resume(chip);
  resume(chip);
  chip.wait(8 * 16);
  assert.is(chip.read8(CHINTFLAG), TCMPL);
  chip.wait(1000);
  assert.is(chip.read8(CHINTFLAG), TCMPL | SUSP);
  writeDescriptor(chip, DMA_DESCRIPTORS, block(16, 8, 3, RAM + 0x6000));
  resume(chip);
  chip.wait(1000);
  assert.equal(panelBytes(chip, 26), [...chip.ram.subarray(0, 24), 0, 0]);
});

test("an invalid descriptor suspends its channel with a fetch error", () => {
  const chip = panelBoard();
  startDma(chip, 0, TRANSMIT, { ...block(0, 8), btctrl: 0x400 });
  assert.equal([chip.read8(CHINTFLAG), chip.read8(DMAC + 0x4f)], [SUSP, 4]);
});

test("the panel gets exactly the bytes that end while it is selected, wherever a block is cut", () => {
  const cycles = fc.array(fc.integer({ min: 1, max: 6000 }), { maxLength: 8 });
  const property = fc.property(fc.integer({ min: 1, max: 1500 }), cycles, (length, stretches) => {
    const chip = panelBoard();
    const source = Array.from({ length }, (_, index) => 1 + (index % 251));
    chip.ram.set(source);
    startDma(chip, 0, TRANSMIT, block(0, length));
    const expected: number[] = [];
    let elapsed = 0;
    for (const [index, stretch] of [...stretches, 30_000].entries()) {
      if (index % 2 === 0) expected.push(...source.slice(elapsed >> 4, (elapsed + stretch) >> 4));
      elapsed += stretch;
      chip.wait(stretch);
      chip.write32(PORT_B + 0x1c, PANEL_CS);
    }
    const whole = expected.length & ~1;
    assert.is(panelBytes(chip, whole + 2).join(), [...expected.slice(0, whole), 0, 0].join());
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a buffer that is overwritten on its way tears, within two rows of where the transfer had got to", () => {
  const chip = panelBoard();
  chip.ram.fill(1, 0, 2560);
  startDma(chip, 0, TRANSMIT, block(0, 2560));
  chip.wait(1000 * 16);
  chip.ram.fill(2, 0, 2560);
  chip.wait(2560 * 16);
  const bytes = panelBytes(chip, 2560);
  const tear = bytes.indexOf(2);
  assert.ok(tear >= 1000 && tear <= 1642, `it tears at byte ${tear}`);
  assert.is(bytes.lastIndexOf(1), tear - 1);
});

test("a channel that is disabled part way sends only what the SERCOM already holds", () => {
  const chip = panelBoard();
  chip.ram.fill(7, 0, 320);
  startDma(chip, 0, TRANSMIT, block(0, 320));
  chip.wait(100 * 16);
  chip.write8(CHCTRLA, 0);
  chip.wait(10_000);
  assert.equal([panelBytes(chip, 320).indexOf(0), chip.read16(DMA_WRITE_BACK + 2)], [102, 218]);
});

test("two channels exchange a block, one of them repeating a single byte", () => {
  const chip = spiBoard();
  chip.ram[0x1000] = 0xff;
  startDma(chip, 1, RECEIVE, { btctrl: 0x801, beats: 512, source: SERCOM4 + DATA, destination: RAM + 512 });
  startDma(chip, 2, TRANSMIT, { btctrl: 0x001, beats: 512, source: RAM + 0x1000, destination: SERCOM4 + DATA });
  chip.wait(512 * 16 - 1);
  assert.equal([chip.read32(DMAC + 0x24), chip.ram.indexOf(0)], [0b100, 511]);
  chip.wait(1);
  assert.equal([chip.read32(DMAC + 0x24), chip.ram.indexOf(0)], [0b110, 512]);
});

test("a software trigger copies memory, here every other halfword", () => {
  const chip = testBoard();
  chip.ram.set([1, 2, 0, 0, 3, 4, 0, 0]);
  startDma(chip, 5, 0, { btctrl: 0x3d01, beats: 2, source: RAM + 8, destination: RAM + 20 }, 0);
  chip.write32(DMAC + 0x10, 1 << 5);
  chip.wait(100);
  assert.equal([...chip.ram.subarray(16, 20), chip.read8(CHINTFLAG)], [1, 2, 3, 4, TCMPL]);
});

test.run();
