/**
 * Finds the C library's functions that the checks watch. Published games have no symbols, so there they are known by
 * their code: all are built with newlib-nano.
 */
import { BOOTLOADER_BYTES } from "../../bus/memory.ts";
import { Flow } from "../../cpu/isa/datapath.ts";
import type { Instruction } from "../../cpu/model/program.ts";
import type { MachineCode } from "../machine-code.ts";
import type { Symbols } from "../symbols.ts";

const ASSERT_FORMAT = 'assertion "%s" failed';
const PERCENT = 0x25;
const LDR_LITERAL = 0x4800;
const ADD_3_TO_R1 = 0x1cc8;
/** How nano's `_malloc_r` goes on to round its size: clear the low bits, add 8, compare with 12. As mask and bits. */
const ROUNDING = [
  [0xffc0, 0x4380],
  [0xf8ff, 0x3008],
  [0xf8ff, 0x280c],
];
const ADD_1_TO_R0 = 0x1c40;
const MAX_PROLOGUE_HALFWORDS = 8;
const MAX_ASSERT_HALFWORDS = 48;
/** From `_malloc_r` by way of `sbrk_aligned` and `_sbrk_r`. */
const MAX_CALLS_TO_SBRK = 3;

export interface WatchedFunction {
  readonly start: number;
  readonly returns: readonly number[];
}

export interface CLibrary {
  /** `sizeRegister` has the size asked for. */
  readonly malloc?: WatchedFunction & { readonly sizeRegister: number };
  readonly sbrk?: WatchedFunction;
  /** The start of `__assert_func`. */
  readonly assertFailed?: number;
}

export function findByName(code: MachineCode, symbols: Symbols): CLibrary {
  const reentrant = watch(code, symbols.addressOf("_malloc_r"));
  const malloc = reentrant ?? watch(code, symbols.addressOf("malloc"));
  return {
    malloc: malloc && { ...malloc, sizeRegister: reentrant ? 1 : 0 },
    sbrk: watch(code, symbols.addressOf("_sbrk")),
    assertFailed: symbols.addressOf("__assert_func"),
  };
}

export function findByCode(code: MachineCode, image: Uint8Array): CLibrary {
  const malloc = watch(code, findMalloc(code, image));
  return {
    malloc: malloc && { ...malloc, sizeRegister: 1 },
    sbrk: malloc && watch(code, findSbrk(code, malloc.start)),
    assertFailed: findAssert(code, image),
  };
}

function watch(code: MachineCode, start: number | undefined): WatchedFunction | undefined {
  if (start === undefined) return undefined;
  const returns = code.functionFrom(start).filter(({ flow }) => flow === Flow.Return);
  return { start, returns: returns.map(({ address }) => address) };
}

/** The addresses at which the image has this byte, and `test` holds. */
function* search(image: Uint8Array, byte: number, test: (address: number) => boolean): Generator<number> {
  for (let at = image.indexOf(byte); at >= 0; at = image.indexOf(byte, at + 1)) {
    if (test(BOOTLOADER_BYTES + at)) yield BOOTLOADER_BYTES + at;
  }
}

function pushBefore(code: MachineCode, address: number, halfwords: number): number | undefined {
  for (let at = address; at > address - 2 * halfwords; at -= 2) if (code.halfword(at) >> 8 === 0xb5) return at;
  return undefined;
}

function findMalloc(code: MachineCode, image: Uint8Array): number | undefined {
  const isFollowedBy = (address: number, [mask, bits]: number[]): boolean =>
    [2, 4, 6, 8, 10, 12].some((distance) => (code.halfword(address + distance) & mask) === bits);
  for (let register = 4; register < 8; register++) {
    const opcode = ADD_3_TO_R1 | register;
    const isRounding = (address: number): boolean =>
      !(address & 1) && code.halfword(address) === opcode && ROUNDING.every((step) => isFollowedBy(address, step));
    for (const address of search(image, opcode & 0xff, isRounding)) {
      const start = pushBefore(code, address, MAX_PROLOGUE_HALFWORDS);
      if (start !== undefined) return start;
    }
  }
  return undefined;
}

/** Each call on the way to `_sbrk` is followed by a test for -1, and `_sbrk` itself makes no such call. */
function findSbrk(code: MachineCode, malloc: number): number | undefined {
  const isTested = ({ flow, next }: Instruction): boolean =>
    flow === Flow.Call && (code.halfword(next) & ~7) === ADD_1_TO_R0;
  let start: number | undefined;
  for (let calls = 0; calls < MAX_CALLS_TO_SBRK; calls++) {
    const call = code.functionFrom(start ?? malloc).find(isTested);
    if (!call) return calls > 1 ? start : undefined;
    start = code.calleeOf(call);
  }
  return start;
}

/** The function that loads the address of the message. */
function findAssert(code: MachineCode, image: Uint8Array): number | undefined {
  const quote = ASSERT_FORMAT.indexOf('"');
  const isFormat = (address: number): boolean =>
    image[address - BOOTLOADER_BYTES + 1] === PERCENT &&
    code.text(address - quote, ASSERT_FORMAT.length) === ASSERT_FORMAT;
  for (const found of search(image, ASSERT_FORMAT.charCodeAt(quote), isFormat)) {
    const text = found - quote;
    const [constant = 0] = search(image, text & 0xff, (address) => !(address & 3) && code.word(address) === text);
    for (let at = constant; at > constant - 2 * MAX_ASSERT_HALFWORDS; at -= 2) {
      const opcode = code.halfword(at);
      const isLoad = (opcode & 0xf800) === LDR_LITERAL && ((at + 4) & ~3) + 4 * (opcode & 0xff) === constant;
      if (isLoad) return pushBefore(code, at, MAX_ASSERT_HALFWORDS);
    }
  }
  return undefined;
}
