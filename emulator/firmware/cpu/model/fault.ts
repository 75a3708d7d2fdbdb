import { hex } from "../../../board/wording.ts";

/** A bad load or store; the stack's leaving RAM; a jump to where no code can run; or an instruction that cannot. */
export type FaultKind = "access" | "stack" | "jump" | "instruction";

/** A hard fault. It ends the run, with the registers as they were before the instruction. No handler is entered. */
export class ProcessorFault extends Error {
  override readonly name: string = "ProcessorFault";

  /** `address` is that of the instruction at fault or, for a jump, where it went. */
  constructor(
    readonly kind: FaultKind,
    readonly reason: string,
    readonly address: number,
  ) {
    super(`hard fault at ${hex(address)}: ${reason}`);
  }
}

export function stackFault(stackAddress: number, instructionAddress: number): ProcessorFault {
  return new ProcessorFault("stack", `the stack has left RAM, at ${hex(stackAddress)}`, instructionAddress);
}
