// The processor's working state is a few 32-bit words at the start of the memory buffer: those of `isa/registers.ts`,
// and then these.
import { C, N, PC, V, Z } from "../isa/registers.ts";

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

export const XPSR_THUMB: number = 1 << 24;

/** The flags as the top four bits of APSR. */
export function packFlags(core: Int32Array): number {
  return (core[N] << 31) | (core[Z] << 30) | (core[C] << 29) | (core[V] << 28);
}

export function packXpsr(core: Int32Array): number {
  return packFlags(core) | (core[PC] & 1 ? 0 : XPSR_THUMB) | core[EXCEPTION_NUMBER];
}

export function unpackFlags(core: Int32Array, apsr: number): void {
  core[N] = apsr >>> 31;
  core[Z] = (apsr >> 30) & 1;
  core[C] = (apsr >> 29) & 1;
  core[V] = (apsr >> 28) & 1;
}
