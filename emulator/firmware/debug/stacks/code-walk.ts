/**
 * Finds a function's frame from its instructions, for code without call frame information: every game without symbols,
 * and the C library in the rest.
 *
 * Both ways here run the instructions on a copy of the registers, take both sides of each branch, and step over calls.
 * The values that they compute are mostly nonsense. But a compiler moves SP alike on every path, so SP, and what is
 * pushed and popped, come out right.
 */
import { RAM_BYTES, RAM_START } from "../../bus/memory.ts";
import { Flow, isTransfer } from "../../cpu/isa/datapath.ts";
import { LR, PC, SP } from "../../cpu/isa/registers.ts";
import { CORE_WORD_COUNT, OUTCOME } from "../../cpu/model/core-words.ts";
import { type MemoryPort, runSteps } from "../../cpu/model/microcode.ts";
import type { Instruction } from "../../cpu/model/program.ts";
import { NO_WAIT_STATES, timingOf } from "../../cpu/model/timing.ts";
import type { FrameLayout } from "../dwarf/call-frames.ts";
import type { MachineCode } from "../machine-code.ts";

const TIMING = timingOf(NO_WAIT_STATES);
export const FRAME_POINTER: number = 7;
const KEPT_REGISTERS = [4, 5, 6, 7, 8, 9, 10, 11, LR];
/** What register n holds at a function's start is told by this plus n. No address or small number looks like it. */
const ENTRY_VALUE = 0x5a5a_5a00;
const ENTRY_SP = RAM_START + RAM_BYTES;
const MOV_PC_MASK = 0xff87;
const MOV_PC = 0x4687;

/** One way through a function. */
class Path implements MemoryPort {
  private isPushing = false;

  constructor(
    private readonly code: MachineCode,
    readonly registers: Int32Array,
    public pushed: ReadonlyMap<number, number> = new Map(),
  ) {}

  load(address: number): number {
    return this.pushed.get(address) ?? this.code.word(address);
  }

  /** Other stores may go anywhere, since their addresses are nonsense. */
  store(address: number, value: number): void {
    if (this.isPushing) this.pushed = new Map(this.pushed).set(address, value);
  }

  stackOutsideRam(): void {}

  stackBelowMark(): void {}

  /** Runs an instruction, and leaves in PC the address that it returns or jumps to, if it does. */
  run(instruction: Instruction): void {
    const { flow, opcode } = instruction;
    if (flow === Flow.Branch || flow === Flow.Goto || isSingleTransfer(opcode)) return;
    const { registers } = this;
    const { microcode } = instruction;
    this.isPushing = (microcode.writes & (1 << SP)) !== 0;
    runSteps(microcode.steps, registers, this, TIMING);
    if (flow === Flow.Call) registers[LR] = 0;
    else if (isTransfer(flow)) registers[PC] = registers[OUTCOME];
  }

  fork(): Path {
    return new Path(this.code, this.registers.slice(), this.pushed);
  }
}

/** A load or store of one register, other than a literal. No frame depends on one, and they are a third of all code. */
function isSingleTransfer(opcode: number): boolean {
  return opcode >>> 28 >= 0b0101 && opcode >>> 28 <= 0b1001;
}

/** Each instruction that can be reached, nearest first, with a path that has just come to it and then moves on. */
function* walk(code: MachineCode, registers: ArrayLike<number>, limit: number): Generator<[Path, Instruction]> {
  const words = new Int32Array(CORE_WORD_COUNT);
  words.set(registers);
  const waiting: [Path, number][] = [[new Path(code, words), words[PC]]];
  const seen = new Set([words[PC]]);
  for (let index = 0; index < Math.min(waiting.length, limit); index++) {
    const [path, address] = waiting[index];
    const instruction = code.instruction(address);
    if (instruction.flow === Flow.Fault) continue;
    path.registers[PC] = address;
    yield [path, instruction];
    path.run(instruction);
    const successors = instruction.successors.filter((next) => !seen.has(next) && code.canHoldCode(next));
    for (const [way, next] of successors.entries()) {
      seen.add(next);
      waiting.push([way === 0 ? path : path.fork(), next]);
    }
  }
}

/** The registers after each way of returning that lies within `limit` instructions. PC has its Thumb bit. */
export function* findReturns(code: MachineCode, registers: ArrayLike<number>, limit: number): Generator<Int32Array> {
  for (const [path, instruction] of walk(code, registers, limit)) {
    const isSwitch = ((instruction.opcode >>> 16) & MOV_PC_MASK) === MOV_PC;
    if (instruction.flow !== Flow.Return && (instruction.flow !== Flow.Jump || isSwitch)) continue;
    const returned = path.fork();
    returned.run(instruction);
    returned.registers[PC] ^= 1;
    yield returned.registers.slice(0, PC + 1);
  }
}

/** A frame as the instructions from `start` make it. */
export interface TracedLayout {
  readonly layout: FrameLayout;
  /** False if they do not lead to the address, as in a case of a switch: then it is the frame at the first call. */
  readonly isExact: boolean;
}

export function traceLayout(
  code: MachineCode,
  start: number,
  address: number,
  limit: number,
): TracedLayout | undefined {
  const entry = Array.from({ length: PC + 1 }, (_, register) => ENTRY_VALUE + register);
  entry[SP] = ENTRY_SP;
  entry[PC] = start;
  let atFirstCall: Path | undefined;
  for (const [path, instruction] of walk(code, entry, limit)) {
    if (instruction.address === address) return { layout: layoutOf(path), isExact: true };
    if (instruction.flow === Flow.Call || instruction.flow === Flow.Jump) atFirstCall ??= path.fork();
  }
  return atFirstCall && { layout: layoutOf(atFirstCall), isExact: false };
}

function layoutOf({ registers, pushed }: Path): FrameLayout {
  const saved = new Map<number, number>();
  for (const [address, value] of pushed) {
    if (KEPT_REGISTERS.includes(value - ENTRY_VALUE) && address >= registers[SP])
      saved.set(value - ENTRY_VALUE, address - ENTRY_SP);
  }
  // An array of variable length moves SP by an unknown amount, and then r7 marks the frame.
  const isOnStack = (value: number): boolean => value > RAM_START && value <= ENTRY_SP;
  const register = isOnStack(registers[SP]) || !isOnStack(registers[FRAME_POINTER]) ? SP : FRAME_POINTER;
  return { register, offset: ENTRY_SP - registers[register], saved };
}
