import { Flow, type Instruction, isTransfer, type Meaning } from "../datapath.ts";
import { record } from "../microcode.ts";
import { Profile } from "../profile.ts";
import { ARITHMETIC } from "./arithmetic.ts";
import { CONTROL, UNDEFINED } from "./control.ts";
import type { Encoding, Fields } from "./encoding.ts";
import { TRANSFERS } from "./transfers.ts";

/** An encoding's pattern as masks over two halfwords, the first one high. */
interface Matcher extends Encoding {
  readonly mask: number;
  readonly bits: number;
  /** A field that is split has several runs, the highest first. */
  readonly runs: readonly { letter: string; shift: number; width: number }[];
}

interface SizedMeaning extends Meaning {
  readonly size: number;
}

const MATCHERS = [...ARITHMETIC, ...TRANSFERS, ...CONTROL].map(toMatcher);
const matchersByTopByte: Matcher[][] = [];

/** The meanings of the 16-bit opcodes that do not depend on where they are. */
const meanings = new Map<number, SizedMeaning>();

/** Decodes the two halfwords in `opcode`. */
export function decode(opcode: number, address: number): Instruction {
  const { size, flow, cycles, target, execute, control, steps, reads, writes } =
    meanings.get(opcode >>> 16) ?? findMeaning(opcode, address);
  const profile = new Profile();
  const next = address + size;
  // Spelled out, so that every instruction has one shape and the interpreter's reads of it stay fast.
  return { address, next, opcode, flow, cycles, target, execute, control, steps, reads, writes, profile };
}

/** The first encoding that matches wins. */
function findMeaning(opcode: number, address: number): SizedMeaning {
  const matcher = candidatesFor(opcode).find(({ mask, bits }) => (opcode & mask) === bits);
  const behaviour = matcher?.describe(fieldsOf(matcher, opcode), address + 4) ?? UNDEFINED;
  const { flow, cycles, target = -1, execute = doNothing, control } = behaviour;
  const { steps, reads, writes } = record(execute, flow === Flow.Branch || isTransfer(flow));
  const size = matcher?.pattern.length === 32 ? 4 : 2;
  const meaning = { size, flow, cycles, target, execute, control, steps, reads, writes };
  if (matcher && size === 2 && matcher.describe.length < 2) meanings.set(opcode >>> 16, meaning);
  return meaning;
}

function candidatesFor(opcode: number): Matcher[] {
  matchersByTopByte[opcode >>> 24] ??= MATCHERS.filter(({ mask, bits }) => ((opcode ^ bits) & mask) >>> 24 === 0);
  return matchersByTopByte[opcode >>> 24];
}

function fieldsOf({ runs }: Matcher, opcode: number): Fields {
  const fields: Fields = {};
  for (const { letter, shift, width } of runs) {
    fields[letter] = ((fields[letter] ?? 0) << width) | ((opcode >>> shift) & ((1 << width) - 1));
  }
  return fields;
}

function toMatcher({ pattern, describe }: Encoding): Matcher {
  const toWord = (digits: string): number => Number.parseInt(digits, 2) << (32 - pattern.length);
  return {
    pattern,
    describe,
    mask: toWord(pattern.replace(/0/g, "1").replace(/[a-z]/g, "0")),
    bits: toWord(pattern.replace(/[a-z]/g, "0")),
    runs: [...pattern.matchAll(/([a-z])\1*/g)].map(({ 0: run, 1: letter, index }) => ({
      letter,
      shift: 32 - index - run.length,
      width: run.length,
    })),
  };
}

function doNothing(): void {}
