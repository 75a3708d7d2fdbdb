import { type Call, type CallStack, quotable } from "../../../board/call-stack.ts";
import type { SymbolFile } from "../../../board/game-bundle.ts";
import { Flow } from "../../cpu/isa/datapath.ts";
import type { MachineCode } from "../machine-code.ts";
import type { Symbols } from "../symbols.ts";
import type { StackFrame } from "./unwinder.ts";

export function callsByAddress(frames: readonly StackFrame[]): CallStack {
  return frames.map(({ address, isInterrupted }) => (isInterrupted ? { address, leftBy: "interrupt" } : { address }));
}

/** Gives a stack its names and lines, and the functions that have no frame: inlined ones, and those left by a jump. */
export class CallNamer {
  private readonly known = new Map<number, Call[]>();

  constructor(
    private readonly code: MachineCode,
    private readonly symbols: Symbols,
    private readonly sources: SymbolFile["sources"],
  ) {}

  name(frames: readonly StackFrame[]): CallStack {
    const calls = frames.flatMap(({ address, isInterrupted }, index) => {
      if (isInterrupted) return this.callsAt(address, "interrupt");
      const jump = index > 0 ? this.findTailCall(address, frames[index - 1].address) : undefined;
      return [...(jump === undefined ? [] : this.callsAt(jump, "tail call")), ...this.callsAt(address)];
    });
    // What starts the program is the same in every stack, and in a sketch so is main.
    const main = calls.findLastIndex(({ name }) => name === "main");
    return main < 0 ? calls : calls.slice(0, calls[main].isOwn || main === 0 ? main + 1 : main);
  }

  callsAt(address: number, leftBy?: Call["leftBy"]): Call[] {
    const calls = this.known.get(address) ?? this.describe(address);
    this.known.set(address, calls);
    return leftBy ? [{ ...calls[0], leftBy }, ...calls.slice(1)] : calls;
  }

  private describe(address: number): Call[] {
    return this.symbols.placesAt(address).map(({ name, file, line }) => {
      if (!file || !line) return { address, name };
      const found = this.sources.get(file);
      const source = found && {
        path: found.path,
        text: quotable(found.text.split(/\r\n|\r|\n/, line)[line - 1] ?? ""),
      };
      return { address, name, file, line, isOwn: this.symbols.ownFiles.has(file), source };
    });
  }

  /** If `call` went to another function than that which is now at `running`, the place where that one jumped on. */
  private findTailCall(call: number, running: number): number | undefined {
    const { code, symbols } = this;
    const target = code.calleeOf(code.instruction(call));
    const [called, current] = [target ?? -1, running].map((address) => symbols.functionAt(address));
    if (!called || !current || called === current || called.start !== target) return undefined;
    const leaves = code
      .functionFrom(called.start)
      .filter(({ address, flow }) => address >= called.start && address < called.end && flow !== Flow.Call);
    const jump = leaves.find(({ target }) => target === current.start) ?? leaves.find(({ flow }) => flow === Flow.Jump);
    return jump?.address ?? called.start;
  }
}
