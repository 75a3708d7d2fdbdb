// A wait for the time has new inputs every millisecond, and a dry run each time would be slow. So a turn that keeps being
// found is compiled. The code guards that it goes the same way, to the same addresses, and again changes nothing.
import { cutTo } from "../../../bus/bus.ts";
import { type AccessSize, isFlash, type Memory, offsetOf } from "../../../bus/memory.ts";
import type { Datapath } from "../../isa/datapath.ts";
import { N, PC } from "../../isa/registers.ts";
import { STACK_MARK } from "../../model/core-words.ts";
import type { Instruction } from "../../model/program.ts";
import { MISS, StraightLine } from "../runtime/straight-line.ts";
import { Code, type Expression, local, Op } from "../wasm/code.ts";
import { loadWord, storeWord } from "../wasm/expressions.ts";

/** What a dry run ran, and the address of each of its loads and stores. None is a device's. */
export interface Course {
  readonly instructions: Instruction[];
  readonly addresses: number[];
}

const APPLIES = local(0);

/** The body of turn(applies), which returns 1 if the guards hold. With `applies` it then makes the turn's writes. */
export function writeTurn({ instructions, addresses }: Course, memory: Memory): Code {
  const code = new Code();
  const emitter = new TurnEmitter(code, memory, addresses);
  code.open(Op.Block, MISS);
  emitter.require(emitter.equal(loadWord(PC), instructions[0].address));
  for (const [index, instruction] of instructions.entries()) {
    emitter.execute(instruction, instructions[(index + 1) % instructions.length].address);
  }
  emitter.finish();
  code.end();
  code.return(0);
  return code;
}

/** Registers and RAM are alike to it: words of the memory buffer, whose writes wait for the end. */
class TurnEmitter extends StraightLine implements Datapath {
  private readonly written = new Map<number, Expression>();
  private readonly inputs = new Set<number>();
  private accessCount = 0;
  private lastLocal = APPLIES.index;

  constructor(
    code: Code,
    private readonly memory: Memory,
    private readonly addresses: readonly number[],
  ) {
    super(code);
  }

  execute(instruction: Instruction, follower: number): void {
    this.instruction = instruction;
    this.require(this.goesTo(instruction, instruction.execute(this) as Expression, follower));
  }

  finish(): void {
    const writes = [...this.written].map(([word, value]) => ({ word, value: this.hold(value) }));
    for (const { word, value } of writes) if (this.inputs.has(word)) this.require(this.equal(value, loadWord(word)));
    this.code.if(APPLIES);
    for (const { word, value } of writes) this.code.emit(storeWord(word, value));
    this.code.end();
    this.code.return(1);
  }

  get(word: number): Expression {
    if (word === PC) return 0;
    if (!this.written.has(word)) this.inputs.add(word);
    return this.written.get(word) ?? loadWord(word);
  }

  /** A flag stays an expression, since most are overwritten unread. */
  set(word: number, value: Expression): Expression {
    const held = word < N ? this.hold(value) : value;
    this.written.set(word, held);
    return held;
  }

  load(address: Expression, size: AccessSize): Expression {
    const offset = this.expect(address);
    if (isFlash(offset)) return this.memory.read(offset, size);
    return this.cut(this.shiftRight(this.get(offset >> 2), 8 * (offset & 3)), size);
  }

  store(address: Expression, value: Expression, size: AccessSize): void {
    const offset = this.expect(address);
    const shift = 8 * (offset & 3);
    const kept = size === 4 ? 0 : this.and(this.get(offset >> 2), ~(cutTo(size, -1) << shift));
    this.set(offset >> 2, this.hold(this.or(this.shiftLeft(this.cut(value, size), shift), kept)));
  }

  lowerStack(address: Expression): void {
    this.require(this.not(this.lessUnsigned(address, loadWord(STACK_MARK))));
  }

  stackWords(address: Expression): Expression {
    return address;
  }

  loadStack(words: Expression, offset: Expression): Expression {
    return this.load(this.add(words, offset), 4);
  }

  storeStack(words: Expression, offset: Expression, value: Expression): void {
    this.store(this.add(words, offset), value, 4);
  }

  protected newLocal(): number {
    return ++this.lastLocal;
  }

  /** Returns where the next access goes in the memory buffer. */
  private expect(address: Expression): number {
    const expected = this.addresses[this.accessCount++];
    this.require(this.equal(address, expected));
    return offsetOf(expected);
  }
}
