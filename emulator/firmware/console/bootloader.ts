import { LOADER_PATH } from "../../formats/card-layout.ts";
import { BOOTLOADER_BYTES, FLASH_BYTES, RAM_BYTES, RAM_START } from "../bus/memory.ts";
import type { SdCard } from "../card/sd-card.ts";
import { PC } from "../cpu/isa/registers.ts";
import type { Processor } from "../cpu/processor.ts";
import { MAX_IMAGE_BYTES, startsLikeProgram } from "../loading/flash-image.ts";
import type { Nvmctrl } from "../samd21/nvmctrl.ts";

const VERSION_WORD = 0x3ffc;
const VERSION_1_2_0 = 0x01_02_00;

/** The words that point at the bootloader's functions. The first is its own reset vector. */
const ENTRIES = [
  { name: "reset", word: 0x0004 },
  { name: "game", word: 0x3ff8 },
  { name: "loader", word: 0x3ff4 },
  { name: "enter", word: 0x3fec },
  { name: "error", word: 0x3fe8 },
  { name: "lock", word: 0x3fe4 },
  { name: "unlock", word: 0x3fe0 },
  { name: "flashDelete", word: 0x3fdc },
  { name: "flashWrite", word: 0x3fd8 },
] as const;

/** Each function is `bkpt n; bx lr`, with n counting from `FIRST_BREAKPOINT`. */
const FUNCTIONS_START = 0x3f00;
const FIRST_BREAKPOINT = 0xe0;
const UNDEFINED_INSTRUCTIONS = 0xde00_de00;
const BKPT_THEN_RETURN = 0x4770_be00;

const MAX_PATH_BYTES = 512;
const ERROR_NAMES = ["", "a non-maskable interrupt", "a hard fault", "a watchdog timeout", "an invalid program"];

/** What the bootloader asks of the console. */
export interface BootloaderExits {
  installed(image: Uint8Array): void;
  restart(): void;
  /** `cause` follows the game's name in a message. */
  fail(cause: string): void;
  warn(message: string): void;
}

/**
 * Stands in for the bootloader, of which no image is public, by serving the calls in its entry table.
 * Not modelled: its progress screen, the seconds that flashing takes, and uploads over USB.
 */
export class Bootloader {
  constructor(
    private readonly processor: Processor,
    private readonly nvmctrl: Nvmctrl,
    private readonly card: SdCard,
    private readonly exits: BootloaderExits,
  ) {}

  /** Puts the stand-in and this game into blank flash. */
  install(image: Uint8Array): void {
    const words = new Uint32Array(BOOTLOADER_BYTES / 4);
    words[0] = RAM_START + RAM_BYTES - 4;
    // Zeros are harmless to read, but they also execute: a stray jump must fault before it slides into a function.
    words[FUNCTIONS_START / 4 - 1] = UNDEFINED_INSTRUCTIONS;
    words[VERSION_WORD / 4] = VERSION_1_2_0;
    for (const [index, { word }] of ENTRIES.entries()) {
      words[FUNCTIONS_START / 4 + index] = BKPT_THEN_RETURN | (FIRST_BREAKPOINT + index);
      words[word / 4] = (FUNCTIONS_START + 4 * index) | 1;
    }
    this.processor.memory.programFlash(0, new Uint8Array(words.buffer));
    this.flash(image);
  }

  /** Says whether this breakpoint is one of the stand-in's functions. */
  serve(breakpoint: number): boolean {
    const { registers } = this.processor;
    if (registers[PC] >= BOOTLOADER_BYTES) return false;
    const [first, second, third] = registers;
    const name = ENTRIES[breakpoint - FIRST_BREAKPOINT]?.name;
    if (name === "reset") this.exits.restart();
    else if (name === "game") this.start(this.readString(first));
    else if (name === "loader") this.startLoader();
    else if (name === "enter") this.exits.fail("it asked the bootloader to wait for an upload over USB");
    else if (name === "error") this.reportError(first);
    else if (name === "flashDelete") this.nvmctrl.erase(first, FLASH_BYTES);
    else if (name === "flashWrite") this.nvmctrl.program(third, this.readBytes(second, (first >>> 0) * 4));
    return name !== undefined;
  }

  private reportError(code: number): void {
    this.exits.fail(`it reported ${ERROR_NAMES[code] || `error ${code}`} to the bootloader`);
  }

  private startLoader(): void {
    if (this.card.readFile(LOADER_PATH)) this.start(LOADER_PATH);
    else {
      this.exits.warn(`The game went back to the loader, but the card has no ${LOADER_PATH}, so it starts again.`);
      this.exits.restart();
    }
  }

  private start(path: string): void {
    const image = this.card.readFile(path);
    if (image && image.length <= MAX_IMAGE_BYTES && startsLikeProgram(image)) {
      this.nvmctrl.erase(BOOTLOADER_BYTES, FLASH_BYTES);
      this.flash(image);
      this.exits.restart();
    } else {
      const problem = image ? "is not a META program" : "is not on the card";
      this.exits.fail(`it asked the bootloader to start ${JSON.stringify(path)}, which ${problem}`);
    }
  }

  private flash(image: Uint8Array): void {
    this.processor.memory.programFlash(BOOTLOADER_BYTES, image);
    this.exits.installed(image);
  }

  private readBytes(address: number, length: number): Uint8Array {
    const { bus } = this.processor;
    return Uint8Array.from({ length: Math.min(length, FLASH_BYTES) }, (_, index) => bus.read(address + index, 1));
  }

  private readString(address: number): string {
    return new TextDecoder().decode(this.readBytes(address, MAX_PATH_BYTES)).split("\0")[0];
  }
}
