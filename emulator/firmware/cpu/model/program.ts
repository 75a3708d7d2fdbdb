import { FLASH_BYTES, MEMORY_BYTES, type Memory, offsetOf } from "../../bus/memory.ts";
import { Flow, type Instruction } from "../isa/datapath.ts";
import { decode } from "../isa/decode.ts";

/** A branch from whose target this many instructions can be reached is taken to close a loop, unseen. */
const LOOP_SEARCH_LIMIT = 96;

/** The code in flash and RAM, decoded on demand. */
export class Program {
  private readonly decoded: (Instruction | undefined)[] = new Array(MEMORY_BYTES / 2);
  private readonly loopBranches = new Map<number, boolean>();

  constructor(private readonly memory: Memory) {}

  /** Undefined where there can be no code. What was decoded is checked against memory, so it is never stale. */
  at(address: number): Instruction | undefined {
    const offset = offsetOf(address);
    if (offset < 0 || address & 1) return undefined;
    const index = offset >> 1;
    const { halfwords } = this.memory;
    const opcode = (halfwords[index] << 16) | halfwords[index + 1];
    const known = this.decoded[index];
    if (known !== undefined && known.opcode === opcode) return known;
    this.decoded[index] = decode(opcode, address);
    return this.decoded[index];
  }

  /** Whether a branch goes back to code that leads to it again, rather than to a shared ending, say. */
  closesLoop(branch: Instruction): boolean {
    if (branch.target > branch.address) return false;
    if (branch.address >= FLASH_BYTES) return true;
    let closes = this.loopBranches.get(branch.address);
    if (closes === undefined) {
      closes = this.leadsTo(branch.target, branch.address);
      this.loopBranches.set(branch.address, closes);
    }
    return closes;
  }

  forgetLoops(): void {
    this.loopBranches.clear();
  }

  private leadsTo(start: number, goal: number): boolean {
    const reached = new Set([start]);
    for (const address of reached) {
      if (address === goal || reached.size > LOOP_SEARCH_LIMIT) return true;
      const instruction = this.at(address);
      if (instruction) for (const successor of successorsOf(instruction)) reached.add(successor);
    }
    return false;
  }
}

/** Where control can go next within the same function. */
export function successorsOf({ flow, next, target }: Instruction): number[] {
  if (flow === Flow.Branch) return [target, next];
  if (flow === Flow.Goto) return [target];
  return flow === Flow.Next || flow === Flow.Call || flow === Flow.System ? [next] : [];
}
