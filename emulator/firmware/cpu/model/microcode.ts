// The reference interpreter runs microcode: an instruction's description, recorded once as a list of steps, which one
// small loop runs far faster than the description could be called.
import { type AccessSize, fitsInRam } from "../../bus/memory.ts";
import { type Datapath, Flow, isTransfer, type Value } from "../isa/datapath.ts";
import type { Decoded } from "../isa/decode.ts";
import { PC } from "../isa/registers.ts";
import { CYCLES_LEFT, FIRST_TEMPORARY, OUTCOME, STACK_MARK } from "./core-words.ts";
import { accessCyclesAt, type MemoryTiming } from "./timing.ts";

enum Step {
  Copy,
  Add,
  Subtract,
  Multiply,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  ShiftRightSigned,
  Equal,
  LessSigned,
  LessUnsigned,
  /** Those from here on reach beyond the core words, and may fault. */
  Load,
  Store,
  CheckStack,
  LowerStack,
}

/** A step is four numbers: its kind, the word for its result (for a store, the size), and two operands. */
const STEP_LENGTH = 4;
const RESULT = 1;
/** Added to the kind when the second operand is a constant. Otherwise operands are core words. */
const IMMEDIATE = 32;
const SIGN = 1 << 31;

export interface Microcode {
  readonly steps: readonly number[];
  readonly baseCycles: number;
  /** Masks of the core words that it reads before writing, and that it writes. */
  readonly reads: number;
  readonly writes: number;
}

/** The processor's way to memory and devices. */
export interface MemoryPort {
  load(address: number, size: AccessSize): number;
  store(address: number, value: number, size: AccessSize): void;
  stackOutsideRam(address: number): void;
  /** SP is about to go below STACK_MARK. */
  stackBelowMark(address: number): void;
}

/** Microcode reads its address from PC, so a 16-bit opcode has the same wherever it is. */
const shared = new Map<number, Microcode>();

/** What the description returns goes to the word OUTCOME. */
export function microcodeOf(instruction: Decoded): Microcode {
  const { flow, opcode, encoding } = instruction;
  const known = shared.get(opcode >>> 16);
  if (known) return known;
  const recorder = new Recorder();
  const outcome = instruction.execute(recorder) as Value;
  const microcode = recorder.finish(
    flow === Flow.Branch || isTransfer(flow) ? outcome : undefined,
    instruction.baseCycles,
  );
  if (encoding.size === 2 && flow !== Flow.Fault) shared.set(opcode >>> 16, microcode);
  return microcode;
}

export function runSteps(steps: readonly number[], core: Int32Array, port: MemoryPort, timing: MemoryTiming): void {
  for (let at = 0; at < steps.length; at += STEP_LENGTH) {
    const kind = steps[at];
    const result = steps[at + RESULT];
    const a = core[steps[at + 2]];
    const b = kind & IMMEDIATE ? steps[at + 3] : core[steps[at + 3]];
    // biome-ignore format: a table
    switch (kind & ~IMMEDIATE) {
      case Step.Copy: core[result] = b; break;
      case Step.Add: core[result] = (a + b) | 0; break;
      case Step.Subtract: core[result] = (a - b) | 0; break;
      case Step.Multiply: core[result] = Math.imul(a, b); break;
      case Step.And: core[result] = a & b; break;
      case Step.Or: core[result] = a | b; break;
      case Step.Xor: core[result] = a ^ b; break;
      case Step.ShiftLeft: core[result] = a << b; break;
      case Step.ShiftRight: core[result] = (a >>> b) | 0; break;
      case Step.ShiftRightSigned: core[result] = a >> b; break;
      case Step.Equal: core[result] = a === b ? 1 : 0; break;
      case Step.LessSigned: core[result] = a < b ? 1 : 0; break;
      case Step.LessUnsigned: core[result] = (a ^ SIGN) < (b ^ SIGN) ? 1 : 0; break;
      case Step.Load: core[result] = port.load(a, b as AccessSize); core[CYCLES_LEFT] -= accessCyclesAt(timing, a, false); break;
      case Step.Store: port.store(a, b, result as AccessSize); core[CYCLES_LEFT] -= accessCyclesAt(timing, a, true); break;
      case Step.CheckStack: if (!fitsInRam(a, b)) port.stackOutsideRam(a); break;
      case Step.LowerStack: if ((a ^ SIGN) < (core[STACK_MARK] ^ SIGN)) port.stackBelowMark(a); break;
    }
  }
}

const operand = new Int32Array(1);

/** The result of a step that needs no port. */
function evaluate(kind: Step, a: number, b: number): number {
  operand[0] = a;
  runSteps([kind + IMMEDIATE, 0, 0, b | 0], operand, undefined as never, undefined as never);
  return operand[0];
}

/** A value that is not a constant: the core word that holds it. */
interface Held {
  word: number;
}

/** For an operand that is not used. */
const NOTHING: Held = { word: OUTCOME };

/** The datapath that writes microcode. Each step's result has a temporary word of its own. */
class Recorder implements Datapath {
  private readonly steps: number[] = [];
  private readonly pending = new Map<number, Value>();
  private reads = 0;

  add(a: Value, b: Value): Value {
    return b === 0 ? a : this.step(Step.Add, a, b);
  }
  subtract(a: Value, b: Value): Value {
    return this.step(Step.Subtract, a, b);
  }
  multiply(a: Value, b: Value): Value {
    return this.step(Step.Multiply, a, b);
  }
  and(a: Value, b: Value): Value {
    return this.step(Step.And, a, b);
  }
  or(a: Value, b: Value): Value {
    return this.step(Step.Or, a, b);
  }
  xor(a: Value, b: Value): Value {
    return b === 0 ? a : this.step(Step.Xor, a, b);
  }
  shiftLeft(a: Value, count: Value): Value {
    return this.step(Step.ShiftLeft, a, count);
  }
  shiftRight(a: Value, count: Value): Value {
    return this.step(Step.ShiftRight, a, count);
  }
  shiftRightSigned(a: Value, count: Value): Value {
    return this.step(Step.ShiftRightSigned, a, count);
  }
  equal(a: Value, b: Value): Value {
    return this.step(Step.Equal, a, b);
  }
  lessSigned(a: Value, b: Value): Value {
    return this.step(Step.LessSigned, a, b);
  }
  lessUnsigned(a: Value, b: Value): Value {
    return this.step(Step.LessUnsigned, a, b);
  }
  not(bit: Value): Value {
    return this.xor(bit, 1);
  }
  select(bit: Value, ifOne: Value, ifZero: Value): Value {
    if (typeof bit === "number") return bit ? ifOne : ifZero;
    return this.xor(this.multiply(this.xor(ifOne, ifZero), bit), ifZero);
  }

  get(word: number): Value {
    if (!this.pending.has(word)) this.reads |= 1 << word;
    return this.pending.get(word) ?? { word };
  }

  set(word: number, value: Value): Value {
    this.pending.set(word, value);
    return value;
  }

  pc(): Value {
    return this.add({ word: PC }, 4);
  }

  load(address: Value, size: AccessSize): Value {
    return this.step(Step.Load, address, size);
  }

  store(address: Value, value: Value, size: AccessSize): void {
    this.step(Step.Store, address, value, size);
  }

  lowerStack(address: Value): void {
    if (address !== -1) this.step(Step.LowerStack, address, 0);
  }

  stackWords(address: Value, bytes: number): Value {
    this.step(Step.CheckStack, address, bytes);
    return address;
  }

  loadStack(words: Value, offset: number): Value {
    return this.step(Step.Load, this.add(words, offset), 4);
  }

  storeStack(words: Value, offset: number, value: Value): void {
    this.step(Step.Store, this.add(words, offset), value, 4);
  }

  finish(outcome: Value | undefined, baseCycles: number): Microcode {
    let writes = 0;
    for (const word of this.pending.keys()) writes |= 1 << word;
    if (outcome !== undefined) this.step(Step.Copy, NOTHING, outcome, OUTCOME);
    for (const [word, value] of this.pending) {
      if (!this.redirect(value, word)) this.step(Step.Copy, NOTHING, value, word);
    }
    return { steps: this.steps, baseCycles, reads: this.reads, writes };
  }

  /** Saves a copy: the step that makes `value` writes `word` itself, if no later step or fault needs the old contents. */
  private redirect(value: Value, word: number): boolean {
    const { steps } = this;
    const held = value as Held;
    if (typeof value === "number" || held.word < FIRST_TEMPORARY) return false;
    const madeAt = (held.word - FIRST_TEMPORARY) * STEP_LENGTH;
    const uses: number[] = [];
    for (let at = madeAt + STEP_LENGTH; at < steps.length; at += STEP_LENGTH) {
      if ((steps[at] & ~IMMEDIATE) >= Step.Load) return false;
      for (const operand of steps[at] & IMMEDIATE ? [at + 2] : [at + 2, at + 3]) {
        if (steps[operand] === word) return false;
        if (steps[operand] === held.word) uses.push(operand);
      }
    }
    for (const place of [madeAt + RESULT, ...uses]) steps[place] = word;
    held.word = word;
    return true;
  }

  private step(kind: Step, a: Value, b: Value, result?: number): Value {
    if (typeof a === "number" && typeof b === "number" && kind < Step.Load) return evaluate(kind, a, b);
    const first = (typeof a === "number" ? this.step(Step.Copy, NOTHING, a) : a) as Held;
    const word = result ?? FIRST_TEMPORARY + this.steps.length / STEP_LENGTH;
    if (typeof b === "number") this.steps.push(kind + IMMEDIATE, word, first.word, b | 0);
    else this.steps.push(kind, word, first.word, (b as Held).word);
    return { word };
  }
}
