import type { CardFiles } from "../../emulator/board/card.ts";
import { Clock } from "../../emulator/board/clock.ts";
import { SdCard } from "../../emulator/firmware/card/sd-card.ts";
import { type BoardOptions, MetaBoard } from "../../emulator/firmware/console/meta-board.ts";
import { Processor } from "../../emulator/firmware/cpu/processor.ts";

export const RAM = 0x2000_0000;
const ISPR = 0xe000_e200;
const ICPR = 0xe000_e280;

/** The console's board with no program: a test plays the processor's part, through the bus. */
export function testBoard(options: Partial<BoardOptions> = {}, files: CardFiles = new Map()) {
  const processor = new Processor(new Clock(), { shortcuts: [] });
  const { bus, events } = processor;
  /** What the board has told its machine. */
  const heard = { serial: "", warnings: [] as string[], watchdogs: 0 };
  const board = new MetaBoard(processor, new SdCard(files), {
    seed: 0,
    sound: true,
    files: () => files,
    onButtonsSelected() {},
    onButtonRead() {},
    onSerialByte: (byte) => (heard.serial += String.fromCharCode(byte)),
    onWatchdog: () => heard.watchdogs++,
    onWarning: (message) => heard.warnings.push(message),
    ...options,
  });
  return {
    board,
    processor,
    heard,
    events,
    ram: processor.memory.state.ram,
    read8: (address: number) => bus.read(address, 1),
    read16: (address: number) => bus.read(address, 2),
    read32: (address: number) => bus.read(address, 4) >>> 0,
    write8: (address: number, value: number) => bus.write(address, value, 1),
    write16: (address: number, value: number) => bus.write(address, value, 2),
    write32: (address: number, value: number) => bus.write(address, value, 4),
    wait: (cycles: number) => events.advanceTo(events.now + cycles),
    /** An interrupt whose line is still high cannot be made to stop pending. */
    isInterrupting(irq: number) {
      bus.write(ICPR, 1 << irq, 4);
      return ((bus.read(ISPR, 4) >> irq) & 1) === 1;
    },
  };
}

export type TestBoard = ReturnType<typeof testBoard>;
export type Writer = Pick<TestBoard, "write8" | "write16" | "write32">;

const DMAC = 0x4100_4800;
export const DMA_DESCRIPTORS = RAM + 0x7000;
export const DMA_WRITE_BACK = RAM + 0x7200;

export interface Descriptor {
  btctrl: number;
  beats: number;
  source: number;
  destination: number;
  next?: number;
}

export function writeDescriptor(chip: Writer, address: number, descriptor: Descriptor) {
  const { btctrl, beats, source, destination, next = 0 } = descriptor;
  for (const [index, word] of [btctrl | (beats << 16), source, destination, next].entries()) {
    chip.write32(address + 4 * index, word);
  }
}

/** Enables a channel with all its interrupts, and leaves it selected. `action` is TRIGACT: 2 is a beat. */
export function startDma(chip: Writer, channel: number, trigger: number, descriptor: Descriptor, action = 2) {
  writeDescriptor(chip, DMA_DESCRIPTORS + 16 * channel, descriptor);
  chip.write32(DMAC + 0x34, DMA_DESCRIPTORS);
  chip.write32(DMAC + 0x38, DMA_WRITE_BACK);
  chip.write16(DMAC, 0x0f02);
  chip.write8(DMAC + 0x3f, channel);
  chip.write32(DMAC + 0x44, (action << 22) | (trigger << 8));
  chip.write8(DMAC + 0x4d, 7);
  chip.write8(DMAC + 0x40, 2);
}
