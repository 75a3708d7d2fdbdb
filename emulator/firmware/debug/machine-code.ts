import { BOOTLOADER_BYTES, type Memory, offsetOf } from "../bus/memory.ts";
import { Flow } from "../cpu/isa/datapath.ts";
import { Instruction } from "../cpu/model/program.ts";

const BLX_MASK = 0xff87;
const BLX = 0x4780;
const BL_MASK = 0xf800_d000 | 0;
const BL = 0xf000_d000 | 0;
/** Enough for any function of a C library. */
const MAX_FUNCTION_INSTRUCTIONS = 1000;

/** Reads the program in flash and RAM. Where there is no memory, it reads 0. */
export class MachineCode {
  constructor(private readonly memory: Pick<Memory, "read">) {}

  get resetHandler(): number {
    return this.word(BOOTLOADER_BYTES + 4) & ~1;
  }

  halfword(address: number): number {
    const offset = offsetOf(address & ~1);
    return offset < 0 ? 0 : this.memory.read(offset, 2);
  }

  /** As an int32, like a register. */
  word(address: number): number {
    return this.halfword(address) | (this.halfword(address + 2) << 16);
  }

  /** The C string here, cut short if it runs on. */
  text(address: number, maxBytes: number): string {
    const bytes = Array.from(
      { length: maxBytes },
      (_, i) => (this.halfword(address + i) >> (8 * ((address + i) & 1))) & 0xff,
    );
    return new TextDecoder().decode(Uint8Array.from(bytes)).split("\0")[0];
  }

  canHoldCode(address: number): boolean {
    return offsetOf(address) >= 0 && !(address & 1);
  }

  instruction(address: number): Instruction {
    return new Instruction((this.halfword(address) << 16) | this.halfword(address + 2), address);
  }

  /** The address of the call that returns to this value of LR, if there is one. */
  callBefore(link: number): number | undefined {
    if (!this.canHoldCode(link ^ 1)) return undefined;
    if ((this.instruction(link - 5).opcode & BL_MASK) === BL) return link - 5;
    return (this.halfword(link - 3) & BLX_MASK) === BLX ? link - 3 : undefined;
  }

  /** Undefined unless the instruction is a `bl`. */
  calleeOf(instruction: Instruction): number | undefined {
    return (instruction.opcode & BL_MASK) === BL ? instruction.callee : undefined;
  }

  /** The instructions that can be reached from the start of a function, without following its calls. */
  functionFrom(start: number): Instruction[] {
    const instructions: Instruction[] = [];
    const reached = new Set([start]);
    for (const address of reached) {
      const instruction = this.instruction(address);
      if (instruction.flow === Flow.Fault) continue;
      if (instructions.push(instruction) === MAX_FUNCTION_INSTRUCTIONS) break;
      for (const successor of instruction.successors) reached.add(successor);
    }
    return instructions;
  }
}
