// The processor's working state is a few 32-bit words at the start of the memory buffer: those of `isa/registers.ts`,
// and then these.

/** Cycles until the next thing that needs attention; negative once that is overdue. */
export const CYCLES_LEFT: number = 21;
/** Instructions executed since they were last added to the total. */
export const EXECUTED: number = 22;
/** IPSR: the number of the exception being handled, or 0 in thread mode. */
export const EXCEPTION_NUMBER: number = 23;
/** Not 0 while an interrupt waits only for PRIMASK to be cleared. */
export const HELD_BACK: number = 24;
/** The words so far are what a checkpoint keeps. */
export const STATE_WORD_COUNT: number = 25;

/** The monitor hears when SP goes below this. It is never below RAM. */
export const STACK_MARK: number = 25;
/** The low 32 bits of the cycle at which CYCLES_LEFT is 0. */
export const ZERO_CYCLE: number = 26;
/** The interpreter's own: what an instruction's description returned, and the results of its steps. */
export const OUTCOME: number = 27;
export const FIRST_TEMPORARY: number = 28;
export const CORE_WORD_COUNT: number = 80;
