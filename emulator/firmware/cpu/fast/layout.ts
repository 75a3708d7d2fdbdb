import { FLASH_BYTES, MEMORY_BYTES } from "../../bus/memory.ts";
import { PAGE_BYTES } from "./wasm/module.ts";

/** After the emulated memory lies a halfword for each one of flash: the table index of the region that starts there. */
export const ENTRIES_OFFSET: number = MEMORY_BYTES;
/** Likewise: the instructions interpreted from there since the translator was last told. */
export const HEAT_OFFSET: number = ENTRIES_OFFSET + FLASH_BYTES;
/** Two tables with a word for each halfword of the emulated memory. `Profile` reads them. */
export const RUNS_OFFSET: number = HEAT_OFFSET + FLASH_BYTES;
export const CALLEES_OFFSET: number = RUNS_OFFSET + 2 * MEMORY_BYTES;
export const MEMORY_PAGES: number = (CALLEES_OFFSET + 2 * MEMORY_BYTES) / PAGE_BYTES;
