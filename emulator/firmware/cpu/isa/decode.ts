import { ARITHMETIC } from "./arithmetic.ts";
import { CONTROL, callDistance } from "./control.ts";
import { type Datapath, Flow, type System } from "./datapath.ts";
import { cyclesOf, type Encoding, type Fields, fieldsOf, type RegisterList } from "./encoding.ts";
import { NUMBERS } from "./numbers.ts";
import { TRANSFERS } from "./transfers.ts";

/** The first that matches an opcode describes it, and the last matches all. */
export const ENCODINGS: readonly Encoding[] = [...ARITHMETIC, ...TRANSFERS, ...CONTROL];

/** Opcodes are told apart, nearly always, by this many bits. */
export const LEADING_BITS: number = 10;

/** For each value of the leading bits, where to start looking in `ENCODINGS`. */
export const FIRST_CANDIDATES: Uint8Array = findFirstCandidates();

/** An opcode at an address. Most are decoded only to see where they lead, so the rest is worked out on demand. */
export class Decoded {
  readonly encoding: Encoding;
  /** The address that follows it. */
  readonly next: number;
  readonly flow: Flow;
  /** Where a branch goes. */
  readonly target: number;
  private knownFields: Fields<number> | undefined = undefined;

  /** `opcode` is the two halfwords at `address`, the first one high. */
  constructor(
    readonly opcode: number,
    readonly address: number,
  ) {
    let index = FIRST_CANDIDATES[opcode >>> (32 - LEADING_BITS)];
    while ((opcode & ENCODINGS[index].mask) !== ENCODINGS[index].bits) index++;
    this.encoding = ENCODINGS[index];
    const { size, flow, offset } = this.encoding;
    this.next = address + size;
    this.flow = flow;
    this.target = offset ? address + 4 + (offset(NUMBERS, this.fields) as number) : -1;
  }

  get fields(): Fields<number> {
    this.knownFields ??= fieldsOf(NUMBERS, this.encoding, this.opcode, (mask) =>
      listOf(mask as number),
    ) as Fields<number>;
    return this.knownFields;
  }

  /** With no wait states, and a conditional branch not taken. */
  get baseCycles(): number {
    return cyclesOf(NUMBERS, this.encoding, this.fields) as number;
  }

  /** Where a `bl` goes. */
  get callee(): number {
    return this.address + 4 + 2 * (callDistance(NUMBERS, this.fields) as number);
  }

  /** Where control can go next within the same function. */
  get successors(): number[] {
    const { flow, next, target } = this;
    if (flow === Flow.Branch) return [target, next];
    if (flow === Flow.Goto) return [target];
    return flow === Flow.Next || flow === Flow.Call || flow === Flow.System ? [next] : [];
  }

  /** Returns a `Value` if the flow needs one. */
  execute(path: Datapath): unknown {
    return this.encoding.execute?.(path, this.fields);
  }

  control(system: System, registers: Int32Array): void {
    this.encoding.control?.(system, registers, this.fields, this.address);
  }
}

function listOf(mask: number): RegisterList {
  const registers = [0, 1, 2, 3, 4, 5, 6, 7].filter((register) => mask & (1 << register));
  return {
    mask,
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
