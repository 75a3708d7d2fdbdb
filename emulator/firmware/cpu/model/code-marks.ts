import { MEMORY_BYTES } from "../../bus/memory.ts";

/** What is known of the instruction that may start at a halfword of memory. Each has a byte of these bits. */
export enum Mark {
  InFlash = 1,
  /** In flash, and in no loop that fits the cache. */
  OutsideShortLoop = 2,
  /** It has run. */
  Reached = 4,
  /** It has a probe or a breakpoint, so only the reference interpreter may run it. */
  Hooked = 8,
  /** The monitor wants to hear no more of its accesses through a null pointer. */
  NullIsKnown = 16,
}

/** The marks follow the emulated memory in its buffer, in the same order. */
export const MARKS_OFFSET: number = MEMORY_BYTES;
export const MARK_COUNT: number = MEMORY_BYTES / 2;
/** All that the model needs of the buffer. */
export const MODEL_BYTES: number = MARKS_OFFSET + MARK_COUNT;
