import { Expressions } from "../fast/wasm/expressions.ts";
import { record } from "../model/microcode.ts";
import { ARITHMETIC } from "./arithmetic.ts";
import { CONTROL } from "./control.ts";
import { type Datapath, Flow, type Instruction, isTransfer, type Meaning, type System } from "./datapath.ts";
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

interface MeaningWithFields extends Meaning {
  readonly fields: Fields<number>;
}

/** For the 16-bit opcodes that do the same wherever they are. */
const sharedMeanings = new Map<number, MeaningWithFields>();

/** Decodes the two halfwords in `opcode`. */
export function decode(opcode: number, address: number): Instruction {
  let index = FIRST_CANDIDATES[opcode >>> (32 - LEADING_BITS)];
  while ((opcode & ENCODINGS[index].mask) !== ENCODINGS[index].bits) index++;
  return new Decoded(ENCODINGS[index], opcode, address);
}

/** Most are decoded only to see where they lead, so what they do is worked out when it is first asked for. */
class Decoded implements Instruction {
  readonly next: number;
  readonly flow: Flow;
  readonly target: number;
  private known: MeaningWithFields | undefined = undefined;

  constructor(
    private readonly encoding: Encoding,
    readonly opcode: number,
    readonly address: number,
  ) {
    const { size, flow, offset } = encoding;
    this.next = address + size;
    this.flow = flow;
    this.target = offset ? address + 4 + (offset(constants, constantFields(encoding, opcode)) as number) : -1;
  }

  get hasControl(): boolean {
    return this.encoding.control !== undefined;
  }

  get meaning(): MeaningWithFields {
    this.known ??= sharedMeanings.get(this.opcode >>> 16) ?? this.findMeaning();
    return this.known;
  }

  execute(path: Datapath): unknown {
    return this.encoding.execute?.(path, this.meaning.fields, this.address + 4);
  }

  control(system: System, core: Int32Array): void {
    this.encoding.control?.(system, core, this.meaning.fields, this.address);
  }

  private findMeaning(): MeaningWithFields {
    const { encoding, opcode, flow } = this;
    const fields = constantFields(encoding, opcode);
    const execute = (path: Datapath): unknown => encoding.execute?.(path, fields, this.address + 4);
    const { steps, reads, writes } = record(execute, flow === Flow.Branch || isTransfer(flow));
    const meaning = { steps, reads, writes, fields, cycles: cyclesOf(constants, encoding, fields) as number };
    const isShared = encoding.size === 2 && flow !== Flow.Fault && (encoding.execute?.length ?? 0) < 3;
    if (isShared) sharedMeanings.set(opcode >>> 16, meaning);
    return meaning;
  }
}

function constantFields(encoding: Encoding, opcode: number): Fields<number> {
  return fieldsOf(constants, encoding, opcode, (mask) => listOf(mask as number)) as Fields<number>;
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
