import { type Datapath, Flow, type Instruction, isTransfer } from "../datapath.ts";
import { type Microcode, record } from "../microcode.ts";
import { Expressions } from "../translator/expressions.ts";
import { ARITHMETIC } from "./arithmetic.ts";
import { CONTROL } from "./control.ts";
import { cyclesOf, type Encoding, type Fields, fieldsOf, type RegisterList } from "./encoding.ts";
import { TRANSFERS } from "./transfers.ts";

/** The first that matches an opcode describes it, and the last matches all. */
export const ENCODINGS: readonly Encoding[] = [...ARITHMETIC, ...TRANSFERS, ...CONTROL];

/** Opcodes are told apart, nearly always, by this many bits. */
export const LEADING_BITS: number = 10;

/** For each value of the leading bits, where to start looking in `ENCODINGS`. */
export const FIRST_CANDIDATES: Uint8Array = findFirstCandidates();

/** Given only constants, it gives constants. */
const constants = new Expressions();

/** For the 16-bit opcodes that do the same wherever they are. */
const sharedMicrocode = new Map<number, Microcode>();

/** Decodes the two halfwords in `opcode`. */
export function decode(opcode: number, address: number): Instruction {
  let index = FIRST_CANDIDATES[opcode >>> (32 - LEADING_BITS)];
  while ((opcode & ENCODINGS[index].mask) !== ENCODINGS[index].bits) index++;
  const encoding = ENCODINGS[index];
  const { size, flow, offset } = encoding;
  const fields = constantFields(encoding, opcode);
  const pc = address + 4;
  const execute = (path: Datapath): unknown => encoding.execute?.(path, fields, pc);
  const isShared = size === 2 && (encoding.execute?.length ?? 0) < 3;
  const microcode = sharedMicrocode.get(opcode >>> 16) ?? record(execute, flow === Flow.Branch || isTransfer(flow));
  if (isShared && flow !== Flow.Fault) sharedMicrocode.set(opcode >>> 16, microcode);
  return {
    address,
    next: address + size,
    opcode,
    flow,
    cycles: cyclesOf(constants, encoding, fields) as number,
    target: offset ? pc + (offset(constants, fields) as number) : -1,
    execute,
    control: encoding.control && ((system, core) => encoding.control?.(system, core, fields, address)),
    steps: microcode.steps,
    reads: microcode.reads,
    writes: microcode.writes,
  };
}

function constantFields(encoding: Encoding, opcode: number): Fields<number> {
  const fields = fieldsOf(constants, encoding, opcode);
  if ("r" in fields) fields.r = listOf(fields.r as number);
  return fields as Fields<number>;
}

function listOf(mask: number): RegisterList {
  const registers = [0, 1, 2, 3, 4, 5, 6, 7].filter((register) => mask & (1 << register));
  return {
    bytes: 4 * registers.length,
    forEach(visit) {
      for (let i = 0; i < registers.length; i++) visit(registers[i], 4 * i);
    },
  };
}

function findFirstCandidates(): Uint8Array {
  const candidates = new Uint8Array(1 << LEADING_BITS);
  for (let index = ENCODINGS.length - 1; index >= 0; index--) {
    const bits = ENCODINGS[index].bits >>> (32 - LEADING_BITS);
    const free = ~ENCODINGS[index].mask >>> (32 - LEADING_BITS);
    for (let chosen = free; chosen > 0; chosen = (chosen - 1) & free) candidates[bits | chosen] = index;
    candidates[bits] = index;
  }
  return candidates;
}
