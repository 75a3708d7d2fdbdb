// What the shortcuts add to the memory buffer: more words after the model's own, and tables after its memory and marks.
import { FLASH_BYTES, MEMORY_BYTES, RAM_BYTES, RAM_OFFSET } from "../../bus/memory.ts";
import { PRIMASK } from "../isa/registers.ts";
import { MODEL_BYTES } from "../model/code-marks.ts";
import { CORE_WORD_COUNT } from "../model/core-words.ts";

/** The words below this are the slots: the registers and flags that generated code keeps in its own variables. */
export const SLOT_COUNT: number = PRIMASK;

/** The bits that keep an address from being looked up among the regions. With all set, no region is entered. */
export const ENTRY_MASK: number = CORE_WORD_COUNT;
/** The fields of `MemoryTiming`, for the fast interpreter. */
export const TIMING_WORDS = {
  flashCycles: CORE_WORD_COUNT + 1,
  ramCycles: CORE_WORD_COUNT + 2,
  lineBytes: CORE_WORD_COUNT + 3,
  missingMark: CORE_WORD_COUNT + 4,
} as const;
/** While the deadline is an alarm that the compiled handler may serve: the cycles from it to any other deadline. */
export const HANDLER_SPAN: number = CORE_WORD_COUNT + 5;
export const HANDLER_PERIOD: number = CORE_WORD_COUNT + 6;
/** How often it has served that alarm since the event queue was last told, and the cycles that this added. */
export const HANDLER_RUNS: number = CORE_WORD_COUNT + 7;
export const HANDLER_SHIFT: number = CORE_WORD_COUNT + 8;
/** How often the handler has gone a way that is not compiled. */
export const HANDLER_MISSES: number = CORE_WORD_COUNT + 9;
/** The instructions in its last run, if that changed nothing but the stack; else 0. */
export const HANDLER_QUIET_EXECUTED: number = CORE_WORD_COUNT + 10;
/** While it takes turns with a wait: the stamp of that wait's words, which it may not write. */
export const WAIT_STAMP: number = CORE_WORD_COUNT + 11;
/** The compiled model's fields lie from here to RAM. An instruction of the host's can hold so low an address. */
export const MODEL_FIELDS_OFFSET: number = 0x200;

/** `FIRST_CANDIDATES` */
export const CANDIDATES_OFFSET: number = MODEL_BYTES;
/** A hash table of the plain registers. */
export const PLAIN_REGISTERS_OFFSET: number = CANDIDATES_OFFSET + 0x1000;
/** A byte for each word up to the end of RAM: the stamp of the last wait that used it. */
export const STAMPS_OFFSET: number = PLAIN_REGISTERS_OFFSET + 0x4000;
/** Loops are told apart by these bits of their address. */
export const LOOP_HASH_MASK: number = 0x1ffe;
export const BACKOFF_BYTES: number = LOOP_HASH_MASK + 2;
/** A halfword for each: how many more services to let pass before trying again to skip it. */
export const BACKOFF_OFFSET: number = STAMPS_OFFSET + (RAM_OFFSET + RAM_BYTES) / 4;
/** A halfword for each one of flash: the table index of the region that starts there. */
export const ENTRIES_OFFSET: number = BACKOFF_OFFSET + BACKOFF_BYTES;
/** Likewise: the instructions interpreted from there since the translator was last told. */
export const HEAT_OFFSET: number = ENTRIES_OFFSET + FLASH_BYTES;
/** A word for each halfword of the emulated memory, which `Profile` reads. */
export const RUNS_OFFSET: number = HEAT_OFFSET + FLASH_BYTES;
/** The compiled model's arrays and tables. */
export const MODEL_ARRAYS_OFFSET: number = RUNS_OFFSET + 2 * MEMORY_BYTES;
export const MODEL_ARRAYS_BYTES: number = 0x20000;
/** For an `Instrumentation` to use. */
export const TOOL_OFFSET: number = MODEL_ARRAYS_OFFSET + MODEL_ARRAYS_BYTES;
const TOOL_BYTES = 2 * FLASH_BYTES;

const WASM_PAGE_BYTES = 0x10000;
export const MEMORY_PAGES: number = Math.ceil((TOOL_OFFSET + TOOL_BYTES) / WASM_PAGE_BYTES);
/** Enough for skipping waits where there is no WebAssembly. */
export const BYTES_WITHOUT_WASM: number = ENTRIES_OFFSET;
