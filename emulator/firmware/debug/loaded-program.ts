import type { CallStack } from "../../board/call-stack.ts";
import { InputError } from "../../board/errors.ts";
import type { FirmwareBundle, SymbolFile } from "../../board/game-bundle.ts";
import { withoutSymbols } from "../loading/read-program.ts";
import { type CLibrary, findByCode, findByName } from "./checks/c-library.ts";
import type { MachineCode } from "./machine-code.ts";
import { CallNamer, callsByAddress } from "./stacks/name-calls.ts";
import { type StackFrame, Unwinder } from "./stacks/unwinder.ts";
import { type Symbols, symbolsOf } from "./symbols.ts";

type Program = Pick<FirmwareBundle, "image" | "symbols">;

/** The program that is in flash, with its symbols for as long as they can be read. */
export class LoadedProgram {
  readonly image: Uint8Array;
  symbols: Symbols | undefined;
  private readonly sources: SymbolFile["sources"];

  /** `warn` hears, once, that the symbols are damaged. */
  constructor(
    readonly code: MachineCode,
    program: Program,
    private readonly warn: (message: string) => void,
  ) {
    this.image = program.image;
    this.symbols = symbolsOf(program);
    this.sources = program.symbols?.sources ?? new Map();
  }

  /** Runs `work` with the symbols, and again without them if they turn out to be damaged. */
  using<Result>(work: (symbols: Symbols | undefined) => Result): Result {
    try {
      return work(this.symbols);
    } catch (error) {
      if (!(error instanceof InputError) || !this.symbols) throw error;
      this.symbols = undefined;
      this.warn(withoutSymbols(error));
      return work(undefined);
    }
  }

  findCLibrary(): CLibrary {
    return this.using((symbols) =>
      symbols?.hasNames ? findByName(this.code, symbols) : findByCode(this.code, this.image),
    );
  }

  /** `code` may show another moment's stack. */
  unwind(registers: Int32Array, code: MachineCode = this.code): StackFrame[] {
    return this.using((symbols) => new Unwinder(code, symbols).unwind(registers));
  }

  name(frames: readonly StackFrame[]): CallStack {
    return this.using((symbols) =>
      symbols ? new CallNamer(this.code, symbols, this.sources).name(frames) : callsByAddress(frames),
    );
  }
}
