// A C library for this chip copies and fills a byte at a time, and games move whole screens that way. Where a loop does
// no more than that, its region makes many turns at once: all but the last before the loop ends or anything falls due.
// The ordinary code then makes that one, which leaves the flags and the loaded register as they should be.
import type { AccessSize } from "../../../bus/memory.ts";
import { type Datapath, Flow } from "../../isa/datapath.ts";
import type { Parts } from "../../model/parts.ts";
import { accessCycles } from "../../model/timing.ts";
import { SLOT_COUNT } from "../layout.ts";
import { Local, SLOT_LOCALS } from "../runtime/emitter.ts";
import { type Code, type Expression, Hint, load, local, Op, operation } from "../wasm/code.ts";
import { type Area, Expressions, FLASH_PAST_NULL, isIn, offsetIn, RAM } from "../wasm/expressions.ts";
import type { Node } from "./flow-graph.ts";

const MAX_INSTRUCTIONS = 8;
/** Fewer are quicker made one by one. */
const FEWEST_TURNS = 16;
const TURNS = local(Local.Scratch);

type Timings = Pick<Parts, "timing" | "program">;

interface Access {
  readonly address: Expression;
  readonly size: AccessSize;
  readonly value: Expression;
}

/** Call at the head of a loop, with the slots in their variables. It writes nothing unless the loop is of that kind. */
export function writeBulkTurns(code: Code, head: Node, parts: Timings): void {
  const way = findWayRound(head, head, MAX_INSTRUCTIONS);
  if (way) new BulkLoop(way, parts).write(code);
}

/** Each node, with whether it jumps. */
function findWayRound(node: Node, head: Node, room: number): [Node, boolean][] | undefined {
  const { flow } = node.instruction;
  if (room === 0 || (flow !== Flow.Next && flow !== Flow.Branch && flow !== Flow.Goto)) return undefined;
  for (const [index, { to }] of node.edges.entries()) {
    const rest = to === head ? [] : to && findWayRound(to, head, room - 1);
    if (rest) return [[node, flow !== Flow.Next && index === 0], ...rest];
  }
  return undefined;
}

/** The datapath that sees what one turn does, in terms of the slots at its start. */
class BulkLoop extends Expressions implements Datapath {
  private readonly slots: Expression[] = [...SLOT_LOCALS];
  private readonly loads: Access[] = [];
  private readonly stores: Access[] = [];
  /** Those on which it goes round again. */
  private readonly conditions: Expression[] = [];
  /** The slots that it reads before writing. */
  private readonly inputs = new Set<number>();
  /** Apart from the accesses. */
  private cycles = 0;
  private address = 0;
  private isPlain = true;

  constructor(
    private readonly way: [Node, boolean][],
    private readonly parts: Timings,
  ) {
    super();
    for (const [{ instruction }, hasJumped] of way) {
      this.address = instruction.address;
      this.cycles += instruction.microcode.baseCycles + parts.program.cyclesAfter(instruction, hasJumped);
      const outcome = instruction.execute(this) as Expression;
      if (instruction.flow === Flow.Branch) this.conditions.push(hasJumped ? outcome : this.not(outcome));
    }
  }

  write(code: Code): void {
    const turnsLeft = this.countTurnsLeft();
    if (turnsLeft === undefined || !this.movesBlock) return;
    code.if(this.lessUnsigned(FEWEST_TURNS, turnsLeft), Hint.Seldom);
    code.open(Op.Block, this);
    for (const source of this.loads.length > 0 ? [RAM, FLASH_PAST_NULL] : [undefined]) {
      code.if(source ? isIn(source, this.loads[0].address, this.loads[0].size) : 1);
      this.writeTurns(code, turnsLeft, source);
      code.branch(this);
      code.end();
    }
    code.end();
    code.end();
  }

  pc(): Expression {
    return this.address + 4;
  }

  get(word: number): Expression {
    if (word >= SLOT_COUNT) return this.giveUp();
    if (this.slots[word] === SLOT_LOCALS[word]) this.inputs.add(word);
    return this.slots[word];
  }

  set(word: number, value: Expression): Expression {
    if (word >= SLOT_COUNT) return this.giveUp();
    this.slots[word] = value;
    return value;
  }

  load(address: Expression, size: AccessSize): Expression {
    if (this.stores.length > 0) this.giveUp();
    const value = load(size, address);
    this.loads.push({ address, size, value });
    return value;
  }

  store(address: Expression, value: Expression, size: AccessSize): void {
    this.stores.push({ address, size, value });
  }

  lowerStack = this.giveUp;
  stackWords = this.giveUp;
  loadStack = this.giveUp;
  storeStack = this.giveUp;

  /** Whether its one store goes on where the last ended, with a constant byte or what its one load has read likewise. */
  private get movesBlock(): boolean {
    const { loads, stores } = this;
    if (!this.isPlain || stores.length !== 1 || loads.length > 1) return false;
    if (![...this.inputs].every((slot) => this.stepOf(SLOT_LOCALS[slot]) !== undefined)) return false;
    const [{ size, value }] = stores;
    if (![...loads, ...stores].every((access) => access.size === size && this.stepOf(access.address) === size))
      return false;
    return loads.length > 0 ? value === loads[0].value : size === 1 && this.stepOf(value) === 0;
  }

  /** At least how often it will go round, if it does so until two values meet. */
  private countTurnsLeft(): Expression | undefined {
    const [condition, ...others] = this.conditions;
    const ending = this.not(condition ?? 1);
    if (others.length > 0 || typeof ending === "number" || ending.op !== Op.Equal) return undefined;
    const [a, b] = ending.operands;
    const step = this.stepOf(this.subtract(a, b));
    if (!step) return undefined;
    return operation(Op.DivideUnsigned, step > 0 ? this.subtract(b, a) : this.subtract(a, b), Math.abs(step));
  }

  /** How much a value grows in each turn, if that is always the same. */
  private stepOf(value: Expression): number | undefined {
    if (typeof value === "number") return 0;
    if (value.op === Op.LocalGet) return distanceBetween(value, this.slots[SLOT_LOCALS.indexOf(value)]);
    if (value.op !== Op.Add && value.op !== Op.Subtract) return undefined;
    const [a, b] = value.operands.map((operand) => this.stepOf(operand));
    return a === undefined || b === undefined ? undefined : (value.op === Op.Add ? a + b : a - b) | 0;
  }

  private writeTurns(code: Code, turnsLeft: Expression, source: Area | undefined): void {
    const { timing } = this.parts;
    const [[from], [to]] = [this.loads, this.stores];
    const cycles =
      this.cycles + accessCycles(timing, true, true) + (source ? accessCycles(timing, source === RAM, false) : 0);
    const [cyclesLeft, executed] = [local(Local.CyclesLeft), local(Local.Executed)];
    code.branch(this, this.lessSigned(cyclesLeft, FEWEST_TURNS * cycles));
    const turnsDue = operation(Op.DivideUnsigned, cyclesLeft, cycles);
    code.set(TURNS.index, this.subtract(this.select(this.lessUnsigned(turnsLeft, turnsDue), turnsLeft, turnsDue), 1));
    const bytes = this.multiply(TURNS, to.size);
    // The turn that follows must be as plain as these.
    const fits = (area: Area, { address, size }: Access): Expression =>
      this.and(isIn(area, address, size), isIn(area, this.add(address, bytes), size));
    code.branch(this, this.not(this.and(fits(RAM, to), source ? fits(source, from) : 1)));
    // A copy into what it has yet to read repeats its start.
    if (source) code.branch(this, this.lessUnsigned(this.subtract(to.address, from.address), bytes));
    if (source) code.copy(offsetIn(RAM, to.address), offsetIn(source, from.address), bytes);
    else code.fill(offsetIn(RAM, to.address), to.value, bytes);
    const advance = (variable: typeof TURNS, step: number | undefined): void => {
      if (step) code.set(variable.index, this.add(variable, this.multiply(TURNS, step)));
    };
    for (const slot of this.inputs) advance(SLOT_LOCALS[slot], this.stepOf(SLOT_LOCALS[slot]));
    advance(cyclesLeft, -cycles);
    advance(executed, this.way.length);
  }

  private giveUp(): Expression {
    this.isPlain = false;
    return 0;
  }
}

/** Undefined unless `end` is `start` with constants added. */
function distanceBetween(start: Expression, end: Expression): number | undefined {
  if (end === start) return 0;
  if (typeof end === "number" || (end.op !== Op.Add && end.op !== Op.Subtract)) return undefined;
  const [rest, constant] = end.operands;
  const distance = distanceBetween(start, rest);
  if (distance === undefined || typeof constant !== "number") return undefined;
  return (end.op === Op.Add ? distance + constant : distance - constant) | 0;
}
