/** A hard fault. It ends the run: the game's own handler is not entered. */
export class ProcessorFault extends Error {
  override readonly name: string = "ProcessorFault";

  /** `address` is that of the instruction at fault. */
  constructor(
    readonly reason: string,
    readonly address: number,
  ) {
    super(`hard fault at ${hex(address)}: ${reason}`);
  }
}

export function stackFault(stackAddress: number, instructionAddress: number): ProcessorFault {
  return new ProcessorFault(`the stack has left RAM, at ${hex(stackAddress)}`, instructionAddress);
}

export function hex(value: number, digits: number = 8): string {
  return `0x${(value >>> 0).toString(16).padStart(digits, "0")}`;
}
