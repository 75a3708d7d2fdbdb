/** The processor's working state is a few 32-bit words at the start of the memory buffer. r0 to r12 come first. */
export const SP: number = 13;
export const LR: number = 14;
/** The next instruction. A jump that clears the Thumb bit leaves it odd, and the fetch faults. */
export const PC: number = 15;
/** The flags, each 0 or 1. */
export const N: number = 16;
export const Z: number = 17;
export const C: number = 18;
export const V: number = 19;
/** The words so far are the slots: generated code keeps them in its own variables while it can. */
export const SLOT_COUNT: number = 20;

export const PRIMASK: number = 20;
/** Cycles until the next thing that needs attention; negative once that is overdue. */
export const CYCLES_LEFT: number = 21;
/** Instructions executed since they were last added to the total. */
export const EXECUTED: number = 22;
/** IPSR: the number of the exception being handled, or 0 in thread mode. */
export const EXCEPTION_NUMBER: number = 23;
/** Not 0 while an interrupt waits only for PRIMASK to be cleared. */
export const HELD_BACK: number = 24;

/** While the deadline is an alarm that a compiled routine may serve: the cycles from it to any other deadline. */
export const ROUTINE_SPAN: number = 25;
export const ROUTINE_PERIOD: number = 26;
/** How often the routine has served it since the event queue was last told, and how far that moved the deadline. */
export const ROUTINES_TAKEN: number = 27;
export const HORIZON_SHIFT: number = 28;
/** How often the handler has gone a way that no routine knows. */
export const ROUTINE_MISSES: number = 29;
/** What the routine's output register holds. */
export const OUTPUT_VALUE: number = 30;
/** The instructions in the routine's last run, if that wrote nothing but the stack; else 0. */
export const QUIET_EXECUTED: number = 31;

/** The interpreter's own: what an instruction's description returned, and the results of its steps. */
export const OUTCOME: number = 32;
export const FIRST_TEMPORARY: number = 33;
export const CORE_WORD_COUNT: number = 80;

/** The flags as the top four bits of APSR. */
export function packFlags(core: Int32Array): number {
  return (core[N] << 31) | (core[Z] << 30) | (core[C] << 29) | (core[V] << 28);
}

export function unpackFlags(core: Int32Array, apsr: number): void {
  core[N] = apsr >>> 31;
  core[Z] = (apsr >> 30) & 1;
  core[C] = (apsr >> 29) & 1;
  core[V] = (apsr >> 28) & 1;
}
