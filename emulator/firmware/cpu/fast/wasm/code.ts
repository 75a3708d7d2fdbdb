import type { AccessSize } from "../../../bus/memory.ts";

/** The WebAssembly opcodes that we write (core specification, 5.4). Every value is an i32. */
export enum Op {
  Unreachable = 0x00,
  Block = 0x02,
  Loop = 0x03,
  If = 0x04,
  Else = 0x05,
  End = 0x0b,
  Branch = 0x0c,
  BranchIf = 0x0d,
  BranchTable = 0x0e,
  Return = 0x0f,
  Call = 0x10,
  CallIndirect = 0x11,
  Select = 0x1b,
  LocalGet = 0x20,
  LocalSet = 0x21,
  Load = 0x28,
  Load8 = 0x2d,
  Load16 = 0x2f,
  Store = 0x36,
  Store8 = 0x3a,
  Store16 = 0x3b,
  Constant = 0x41,
  IsZero = 0x45,
  Equal = 0x46,
  LessSigned = 0x48,
  LessUnsigned = 0x49,
  AtMostSigned = 0x4c,
  CountTrailingZeros = 0x68,
  CountOnes = 0x69,
  Add = 0x6a,
  Subtract = 0x6b,
  Multiply = 0x6c,
  DivideUnsigned = 0x6e,
  And = 0x71,
  Or = 0x72,
  Xor = 0x73,
  ShiftLeft = 0x74,
  ShiftRightSigned = 0x75,
  ShiftRight = 0x76,
  RotateLeft = 0x77,
}

const NO_RESULT = 0x40;
const MEMORY_COPY = [0xfc, 10, 0, 0];
const MEMORY_FILL = [0xfc, 11, 0];

/** A constant, or an opcode with its operands. Writing one twice computes it twice. */
export type Expression = number | Operation;

export interface Operation {
  readonly op: Op;
  readonly operands: readonly Expression[];
  /**
   * The local, function or type that the opcode names; -1 if it names none. A memory access names an offset, always
   * 0: for each different one, V8 keeps a base and a limit, and soon runs out of registers.
   */
  readonly index: number;
}

export function operation(op: Op, ...operands: Expression[]): Operation {
  return { op, operands, index: -1 };
}

export function local(index: number): Operation {
  return { op: Op.LocalGet, operands: [], index };
}

export function load(size: AccessSize, address: Expression): Operation {
  return { op: size === 4 ? Op.Load : size === 2 ? Op.Load16 : Op.Load8, operands: [address], index: 0 };
}

export function store(size: AccessSize, address: Expression, value: Expression): Operation {
  return { op: size === 4 ? Op.Store : size === 2 ? Op.Store16 : Op.Store8, operands: [address, value], index: 0 };
}

export function call(index: number, ...operands: Expression[]): Operation {
  return { op: Op.Call, operands, index };
}

/** A function's type is numbered by how many parameters it has. */
export function callIndirect(tableIndex: Expression, ...operands: Expression[]): Operation {
  return { op: Op.CallIndirect, operands: [...operands, tableIndex], index: operands.length };
}

/** Which way a condition usually goes. An engine keeps the other way's code, and its use of registers, out of the path. */
export enum Hint {
  Seldom,
  Usually,
}

/** The body of a function, as it is written. Any value can serve as the label of a block or loop. */
export class Code {
  readonly bytes: number[] = [];
  /** Parameters included. */
  localCount = 0;
  /** By the place of an `if` or `br_if` in `bytes`. */
  readonly hints: [place: number, hint: Hint][] = [];
  private readonly labels: unknown[] = [];

  emit(expression: Expression): void {
    const { bytes } = this;
    if (typeof expression === "number") {
      bytes.push(Op.Constant);
      pushSigned(bytes, expression);
      return;
    }
    const { op, operands, index } = expression;
    for (let i = 0; i < operands.length; i++) this.emit(operands[i]);
    bytes.push(op);
    if (index < 0) return;
    // Memory accesses promise no alignment, and indirect calls use table 0.
    if (op >= Op.Load) bytes.push(0);
    pushUnsigned(bytes, index);
    if (op === Op.CallIndirect) bytes.push(0);
  }

  /** Without a value, takes the one that was emitted last. */
  set(index: number, value?: Expression): void {
    if (value !== undefined) this.emit(value);
    this.bytes.push(Op.LocalSet);
    pushUnsigned(this.bytes, index);
    if (index >= this.localCount) this.localCount = index + 1;
  }

  copy(to: Expression, from: Expression, bytes: Expression): void {
    for (const operand of [to, from, bytes]) this.emit(operand);
    this.bytes.push(...MEMORY_COPY);
  }

  fill(to: Expression, byte: Expression, bytes: Expression): void {
    for (const operand of [to, byte, bytes]) this.emit(operand);
    this.bytes.push(...MEMORY_FILL);
  }

  /** A branch to a block goes to its end, and one to a loop goes to its start. */
  open(kind: Op.Block | Op.Loop | Op.If, label?: unknown): void {
    this.bytes.push(kind, NO_RESULT);
    this.labels.push(label);
  }

  if(condition: Expression, hint?: Hint): void {
    this.emit(condition);
    if (hint !== undefined) this.hints.push([this.bytes.length, hint]);
    this.open(Op.If);
  }

  else(): void {
    this.bytes.push(Op.Else);
  }

  end(): void {
    this.bytes.push(Op.End);
    this.labels.pop();
  }

  branch(label: unknown, condition?: Expression, hint?: Hint): void {
    if (condition !== undefined) this.emit(condition);
    if (hint !== undefined) this.hints.push([this.bytes.length, hint]);
    this.bytes.push(condition === undefined ? Op.Branch : Op.BranchIf);
    this.pushLabel(label);
  }

  /** Branches to the label with this index, or else to the last. */
  branchTable(labels: readonly unknown[], index: Expression): void {
    this.emit(index);
    this.bytes.push(Op.BranchTable);
    pushUnsigned(this.bytes, labels.length - 1);
    for (const label of labels) this.pushLabel(label);
  }

  return(value: Expression): void {
    this.emit(value);
    this.bytes.push(Op.Return);
  }

  returnIf(condition: Expression, value: Expression, hint?: Hint): void {
    this.if(condition, hint);
    this.return(value);
    this.end();
  }

  private pushLabel(label: unknown): void {
    pushUnsigned(this.bytes, this.labels.length - 1 - this.labels.lastIndexOf(label));
  }
}

/** LEB128. */
export function pushUnsigned(bytes: number[], value: number): void {
  let rest = value;
  for (; rest > 0x7f; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest);
}

function pushSigned(bytes: number[], value: number): void {
  let rest = value | 0;
  for (; rest < -0x40 || rest >= 0x40; rest >>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest & 0x7f);
}
