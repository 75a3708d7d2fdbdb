import { type AccessSize, RAM_BYTES, RAM_START } from "../memory.ts";
import type { Datapath, Operations } from "./datapath.ts";

/** The operations, on numbers. */
export class Arithmetic implements Operations {
  add(a: number, b: number): number {
    return (a + b) | 0;
  }
  subtract(a: number, b: number): number {
    return (a - b) | 0;
  }
  multiply(a: number, b: number): number {
    return Math.imul(a, b);
  }
  and(a: number, b: number): number {
    return a & b;
  }
  or(a: number, b: number): number {
    return a | b;
  }
  xor(a: number, b: number): number {
    return a ^ b;
  }
  shiftLeft(a: number, count: number): number {
    return a << count;
  }
  shiftRight(a: number, count: number): number {
    return (a >>> count) | 0;
  }
  shiftRightSigned(a: number, count: number): number {
    return a >> count;
  }
  equal(a: number, b: number): number {
    return a === b ? 1 : 0;
  }
  lessSigned(a: number, b: number): number {
    return a < b ? 1 : 0;
  }
  lessUnsigned(a: number, b: number): number {
    return a >>> 0 < b >>> 0 ? 1 : 0;
  }
  not(bit: number): number {
    return bit ^ 1;
  }
  select(bit: number, ifOne: number, ifZero: number): number {
    return bit ? ifOne : ifZero;
  }
}

/** The processor's way to memory and devices. */
export interface Port {
  load(address: number, size: AccessSize): number;
  store(address: number, value: number, size: AccessSize): void;
  stackOutsideRam(address: number): void;
}

/** The datapath that does what an instruction's description says, there and then. */
export class Evaluator extends Arithmetic implements Datapath {
  constructor(
    private readonly core: Int32Array,
    private readonly port: Port,
  ) {
    super();
  }

  get(word: number): number {
    return this.core[word];
  }

  set(word: number, value: number): number {
    this.core[word] = value;
    return value;
  }

  load(address: number, size: AccessSize): number {
    return this.port.load(address, size);
  }

  store(address: number, value: number, size: AccessSize): void {
    this.port.store(address, value, size);
  }

  stackWords(address: number, count: number): number {
    if (!fitsInRam(address, count)) this.port.stackOutsideRam(address);
    return address;
  }

  loadStack(words: number, index: number): number {
    return this.port.load(words + 4 * index, 4);
  }

  storeStack(words: number, index: number, value: number): void {
    this.port.store(words + 4 * index, value, 4);
  }
}

/** Also keeps masks of the core words that are read before they are written, and of those that are written. */
export class WatchfulEvaluator extends Evaluator {
  reads = 0;
  writes = 0;

  override get(word: number): number {
    this.reads |= (1 << word) & ~this.writes;
    return super.get(word);
  }

  override set(word: number, value: number): number {
    this.writes |= 1 << word;
    return super.set(word, value);
  }
}

export function fitsInRam(address: number, wordCount: number): boolean {
  return (address - RAM_START) >>> 0 <= RAM_BYTES - 4 * wordCount;
}
