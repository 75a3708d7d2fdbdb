/**
 * Watches for mistakes that the chip lets pass: an access through null, the stack meeting the heap, and `malloc` giving
 * null. It also keeps the peaks of stack and heap, and hears of a failed `assert`. It only looks.
 *
 * The heap's top follows from what `_sbrk` is asked and returns. The processor calls back when SP sinks below a limit,
 * which is kept at the lowest SP so far or the heap's top, whichever is higher. So an ordinary push costs nothing.
 */

import { quotable } from "../../../board/call-stack.ts";
import type { Finding } from "../../../board/debug-probe.ts";
import { grouped, hex } from "../../../board/wording.ts";
import { isLibraryNullRead } from "../../arduino/library-null-read.ts";
import { RAM_BYTES, RAM_START } from "../../bus/memory.ts";
import { LR, PC, SP } from "../../cpu/isa/registers.ts";
import type { Processor } from "../../cpu/processor.ts";
import type { LoadedProgram } from "../loaded-program.ts";
import { MachineCode } from "../machine-code.ts";
import { monitorOf } from "../monitor/monitor.ts";
import type { WatchedFunction } from "./c-library.ts";

const SBRK_FAILED = -1;
const MIN_OVERFLOW_BYTES = 2048;
const MAX_TEXT_BYTES = 400;
/** An instruction that has gone through null this often is left alone, so that the game keeps its speed. */
const MAX_NULL_ACCESSES = 10_000;

export interface CheckListener {
  /** `event` reads on from "the game". The registers are at the spot. */
  onFinding(check: Finding["check"], event: string): void;
  onAssert(cause: string): void;
}

export class MemoryChecks {
  readonly state = {
    /** Both are 0 until they are known. The heap starts where the global variables end. */
    heapStart: 0,
    heapTop: 0,
    stackTop: 0,
    lowestSp: 0,
    peakHeapBytes: 0,
    /** Whether the stack has met the heap in this frame. Going deeper is then no news. */
    hasMet: false,
    sbrkIncrement: 0,
    mallocSize: 0,
  };
  /** How often each instruction has gone through null, by its address. */
  readonly nullAccesses = new Map<number, number>();
  private readonly code: MachineCode;
  private removers: (() => void)[] = [];
  /** A loop of accesses is one event. */
  private readonly lastNull = new Int32Array(3);

  constructor(
    private readonly processor: Processor,
    private readonly listener: CheckListener,
  ) {
    this.code = new MachineCode(processor.memory);
    monitorOf(processor).onNullAccess = (address, size, isWrite) => this.noteNullAccess(address, size, isWrite);
    monitorOf(processor).onStackLimit = (address) => this.noteStackDepth(address);
  }

  get peakStackBytes(): number {
    return this.state.stackTop - this.state.lowestSp;
  }

  /** The real cause of a failure, if SP is past the end of the stack's room. */
  describeOverflow(): string | undefined {
    const { heapTop, stackTop, lowestSp } = this.state;
    const sp = Math.min(this.processor.registers[SP], lowestSp < RAM_START ? lowestSp : Infinity);
    // A heap that has grown over the whole stack is not the stack's fault.
    const floor = heapTop < stackTop - MIN_OVERFLOW_BYTES ? Math.max(heapTop, RAM_START) : RAM_START;
    if (sp >= floor || sp < RAM_START - RAM_BYTES) return undefined;
    const victim = sp < RAM_START ? "the whole of RAM" : "other data";
    return `a stack overflow has run over ${victim}, with ${grouped(stackTop - sp)} bytes in use`;
  }

  watch(program: LoadedProgram): void {
    const { state } = this;
    const { registers, parts } = this.processor;
    const { malloc, sbrk, assertFailed } = program.findCLibrary();
    for (const remove of this.removers.splice(0)) remove();
    const probe = (address: number, callback: () => void): void =>
      void this.removers.push(parts.hooks.setProbe(address, callback));
    const around = ({ start, returns }: WatchedFunction, before: () => void, after: () => void): void => {
      probe(start, before);
      for (const address of returns) probe(address, after);
    };
    const keep = (field: "mallocSize" | "sbrkIncrement", register: number) => (): void => {
      state[field] = registers[register];
    };
    const variablesEnd = program.using((symbols) => symbols?.variablesEnd ?? 0);
    probe(this.code.resetHandler, () => this.reset(variablesEnd));
    if (malloc) around(malloc, keep("mallocSize", malloc.sizeRegister), () => this.noteMalloc(registers[0]));
    if (sbrk) around(sbrk, keep("sbrkIncrement", 0), () => this.noteSbrk(registers[0]));
    if (assertFailed === undefined) return;
    probe(assertFailed, () => {
      const [file, test] = [registers[0], registers[3]].map((text) =>
        quotable(this.code.text(text, MAX_TEXT_BYTES), Infinity),
      );
      this.listener.onAssert(`assert(${test}) failed, at ${file.replace(/^.*[/\\]/, "")}:${registers[1]}`);
    });
  }

  /** `variablesEnd` is 0 if only `_sbrk` can tell. */
  private reset(variablesEnd: number): void {
    const stackTop = this.processor.registers[SP];
    const heapStart = variablesEnd < stackTop ? variablesEnd : 0;
    Object.assign(this.state, { heapStart, heapTop: heapStart, stackTop, lowestSp: stackTop, peakHeapBytes: 0 });
    this.startFrame();
  }

  startFrame(): void {
    this.state.hasMet = false;
    this.setLimit();
  }

  /** Call it when `state` has been restored, too. */
  setLimit(): void {
    const { lowestSp, heapTop, hasMet, stackTop } = this.state;
    // A heap that has passed the whole stack has been reported, and every push would meet it.
    monitorOf(this.processor).stackLimit = hasMet || heapTop >= stackTop ? lowestSp : Math.max(lowestSp, heapTop);
    this.lastNull.fill(0);
  }

  /** Hears again of the instructions that have gone through null too often. */
  rearm(): void {
    for (const address of this.nullAccesses.keys()) monitorOf(this.processor).forgetNullAccess(address);
    this.nullAccesses.clear();
  }

  private noteNullAccess(address: number, size: number, isWrite: boolean): boolean {
    const { lastNull, nullAccesses } = this;
    const { registers } = this.processor;
    const pc = registers[PC];
    const count = (nullAccesses.get(pc) ?? 0) + 1;
    if (count > MAX_NULL_ACCESSES) return false;
    if (!isWrite && count === 1 && isLibraryNullRead((at) => this.code.halfword(at), pc, address)) return false;
    if (lastNull[0] !== pc || lastNull[1] !== registers[LR] || lastNull[2] !== registers[SP]) {
      lastNull.set([pc, registers[LR], registers[SP]]);
      const access = `${isWrite ? "wrote" : "read"} ${size === 1 ? "a byte" : `${size} bytes`}`;
      this.listener.onFinding("null", `${access} through a null pointer, at ${hex(address)}`);
    }
    nullAccesses.set(pc, count);
    return count < MAX_NULL_ACCESSES;
  }

  private noteStackDepth(address: number): void {
    const { state } = this;
    state.lowestSp = Math.min(state.lowestSp, address);
    if (address < state.heapTop && !state.hasMet) {
      state.hasMet = true;
      const victim = address < state.heapStart || state.heapTop === state.heapStart ? "global variables" : "heap";
      this.listener.onFinding("stack", `had a stack overflow, into the ${victim}: ${this.describeRoom(address)}`);
    }
    this.setLimit();
  }

  private noteSbrk(previousTop: number): void {
    const { state } = this;
    if (previousTop === SBRK_FAILED) return;
    if (state.heapTop === state.heapStart) state.heapStart = previousTop;
    state.heapTop = previousTop + state.sbrkIncrement;
    state.peakHeapBytes = Math.max(state.peakHeapBytes, state.heapTop - state.heapStart);
    const sp = this.processor.registers[SP];
    if (state.sbrkIncrement > 0 && state.heapTop > sp && state.heapStart < sp) {
      state.hasMet = true;
      this.listener.onFinding("stack", `ran out of memory, and grew its heap into the stack: ${this.describeRoom(sp)}`);
    }
    this.setLimit();
  }

  private noteMalloc(block: number): void {
    const { mallocSize, heapTop, heapStart } = this.state;
    if (block !== 0 || mallocSize === 0) return;
    const asked = `${grouped(mallocSize >>> 0)} bytes, with ${grouped(heapTop - heapStart)} in the heap`;
    this.listener.onFinding("malloc", `ran out of memory: malloc gave null for ${asked}`);
  }

  private describeRoom(sp: number): string {
    const { stackTop, heapStart, heapTop } = this.state;
    const [stack, heap, room] = [stackTop - sp, heapTop - heapStart, stackTop - heapStart].map(grouped);
    return `${stack} bytes of stack and ${heap} of heap do not fit in ${room}`;
  }
}
