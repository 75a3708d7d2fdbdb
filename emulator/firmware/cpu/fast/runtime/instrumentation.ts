import type { Code, Expression } from "../wasm/code.ts";
import type { Emitter } from "./emitter.ts";

/** Where code may be added before an instruction. */
export interface InstructionStart {
  readonly code: Code;
  readonly emitter: Emitter;
  /** A constant in a region, and not in the fast interpreter. */
  readonly address: Expression;
  /** Given where only the instruction there can have run just before. */
  readonly previous?: number;
  /** Writes code that, on this condition, leaves the instruction to the reference interpreter. */
  leaveIf(condition: Expression): void;
}

/** Writes code that does what a monitor's `noteInstruction` would. */
export type Instrumentation = (start: InstructionStart) => void;
