import { hex } from "../../board/wording.ts";
import { PC } from "../cpu/isa/registers.ts";
import { FIRST_IRQ_NUMBER } from "../cpu/model/nvic.ts";
import type { Processor } from "../cpu/processor.ts";
import { IRQ_NAMES } from "../samd21/samd21.ts";

const BRANCH_TO_ITSELF = 0xe7fe;
const ICSR = 0xe000_ed04 | 0;
const VECTACTIVE = 0x3f;
const SYSTEM_EXCEPTIONS: Record<number, string> = { 2: "NMI", 11: "SVCall", 14: "PendSV", 15: "SysTick" };

export interface EndlessLoop {
  address: string;
  /** The exception whose handler it is in, if any. */
  handler?: string;
}

/** Finds the processor at an instruction that jumps to itself, as `while (1);` and an unhandled interrupt compile to. */
export function findEndlessLoop({ bus, registers }: Processor): EndlessLoop | undefined {
  if (bus.read(registers[PC], 2) !== BRANCH_TO_ITSELF) return undefined;
  const exception = bus.read(ICSR, 4) & VECTACTIVE;
  const handler = SYSTEM_EXCEPTIONS[exception] ?? IRQ_NAMES[exception - FIRST_IRQ_NUMBER];
  return { address: hex(registers[PC]), handler };
}
