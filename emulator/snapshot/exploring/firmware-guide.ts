import type { FirmwareBundle } from "../../board/game-bundle.ts";
import type { Checkpoint, Game, Machine, MachineOptions } from "../../board/machine.ts";
import { findFramebuffer } from "../../firmware/arduino/find-framebuffer.ts";
import { FLASH_BYTES, FLASH_OFFSET, RAM_START } from "../../firmware/bus/memory.ts";
import { SP } from "../../firmware/cpu/isa/registers.ts";
import { MARK_COUNT, MARKS_OFFSET, Mark } from "../../firmware/cpu/model/code-marks.ts";
import { DebugMachine, openWithDebugging } from "../../firmware/debug/debug-machine.ts";
import type { FirmwareCheckpoint } from "../../firmware/firmware-machine.ts";
import type { Guide } from "./guide.ts";

/** Below the stack pointer lies what earlier calls have left behind. */
const DEAD_STACK_BYTES = 2048;
const REACHED_BITS = Mark.Reached * 0x01010101;
/** Stands in a checkpoint for the flash as the game came, which would be most of what is sent between threads. */
const UNCHANGED_FLASH = new Uint8Array(0);

/** Follows a compiled game by its instructions and its RAM. An instruction's number is its place among the marks. */
export class FirmwareGuide implements Guide {
  readonly game: Game;
  private machine!: DebugMachine;
  private marks!: Int32Array;
  private flash!: Uint8Array;
  private onPrint: MachineOptions["onPrint"];
  private readonly given = new Int32Array(MARK_COUNT / 4);

  constructor(private readonly bundle: FirmwareBundle) {
    this.game = { ...openWithDebugging(bundle), start: (options) => this.start(options) };
  }

  /** One machine plays every outing, since it keeps the code that it has translated. A seed is part of a checkpoint. */
  resume(options: MachineOptions, checkpoint?: Checkpoint): Machine {
    this.onPrint = options.onPrint;
    if (!this.machine) {
      this.start({ ...options, onPrint: (text) => this.onPrint?.(text) });
      if (!checkpoint) return this.machine;
    }
    const saved = checkpoint ?? withFlash(new DebugMachine(this.bundle, options).checkpoints.save(), UNCHANGED_FLASH);
    this.machine.checkpoints.restore(flashOf(saved).length > 0 ? saved : withFlash(saved, this.flash));
    return this.machine;
  }

  save(): Checkpoint {
    const saved = this.machine.checkpoints.save();
    return flashOf(saved) === this.flash ? withFlash(saved, UNCHANGED_FLASH) : saved;
  }

  rearm(): void {
    this.machine?.checks.rearm();
  }

  takeNewCode(): number[] {
    const { marks, given } = this;
    const found: number[] = [];
    for (let word = 0; word < given.length; word++) {
      const fresh = marks[word] & REACHED_BITS & ~given[word];
      if (fresh === 0) continue;
      given[word] |= fresh;
      for (let byte = 0; byte < 4; byte++) if ((fresh >> (8 * byte)) & 0xff) found.push(4 * word + byte);
    }
    return found;
  }

  readState(target: Uint8Array): void {
    const { memory, registers } = this.machine.console.processor;
    target.set(memory.state.ram);
    const picture = findFramebuffer(memory.state.ram);
    if (picture) target.fill(0, picture.start, picture.end);
    const stack = Math.max(registers[SP] - RAM_START, 0);
    target.fill(0, Math.max(stack - DEAD_STACK_BYTES, 0), stack);
  }

  private start(options?: MachineOptions): Machine {
    this.machine = new DebugMachine(this.bundle, options);
    const { memory } = this.machine.console.processor;
    this.marks = new Int32Array(memory.bytes.buffer, MARKS_OFFSET, MARK_COUNT / 4);
    this.flash = memory.saveFlash();
    return this.machine;
  }
}

/** The numbers of instructions in the form of `readReached`: a byte for each halfword of flash. */
export function flashMarks(code: Iterable<number>): Uint8Array {
  const marks = new Uint8Array(MARK_COUNT);
  for (const number of code) marks[number] = 1;
  return marks.subarray(FLASH_OFFSET / 2, (FLASH_OFFSET + FLASH_BYTES) / 2);
}

function flashOf(checkpoint: Checkpoint): Uint8Array {
  return (checkpoint as FirmwareCheckpoint).console.processor.flash;
}

function withFlash(checkpoint: Checkpoint, flash: Uint8Array): FirmwareCheckpoint {
  const saved = checkpoint as FirmwareCheckpoint;
  return { ...saved, console: { ...saved.console, processor: { ...saved.console.processor, flash } } };
}
