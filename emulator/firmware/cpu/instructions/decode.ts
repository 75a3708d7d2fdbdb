import { Flow, type Instruction, isTransfer } from "../datapath.ts";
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

const MATCHERS = [...ARITHMETIC, ...TRANSFERS, ...CONTROL].map(toMatcher);
const matchersByTopByte: Matcher[][] = [];

/** Decodes the two halfwords in `opcode`. The first encoding that matches wins. */
export function decode(opcode: number, address: number): Instruction {
  const matcher = candidatesFor(opcode).find(({ mask, bits }) => (opcode & mask) === bits);
  const behaviour = matcher?.describe(fieldsOf(matcher, opcode, address)) ?? UNDEFINED;
  const { flow, execute = doNothing } = behaviour;
  const { steps, reads, writes } = record(execute, flow === Flow.Branch || isTransfer(flow));
  return {
    address,
    next: address + (matcher?.pattern.length === 32 ? 4 : 2),
    opcode,
    profile: new Profile(),
    flow,
    cycles: behaviour.cycles,
    target: behaviour.target ?? -1,
    execute,
    steps,
    reads,
    writes,
    control: behaviour.control ?? doNothing,
  };
}

function candidatesFor(opcode: number): Matcher[] {
  matchersByTopByte[opcode >>> 24] ??= MATCHERS.filter(({ mask, bits }) => ((opcode ^ bits) & mask) >>> 24 === 0);
  return matchersByTopByte[opcode >>> 24];
}

function fieldsOf({ runs }: Matcher, opcode: number, address: number): Fields {
  const fields: Fields = { pc: address + 4 };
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
