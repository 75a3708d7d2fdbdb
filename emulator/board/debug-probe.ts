import type { CallStack } from "./call-stack.ts";

/** Something that went wrong in a compiled game, and where. */
export interface Incident {
  /** The first line of the report, without the stack. */
  readonly message: string;
  readonly frame: number;
  readonly calls: CallStack;
}

/** What a check has found. The game plays on. */
export interface Finding extends Incident {
  readonly check: "null" | "stack" | "malloc";
  /** The same for the same mistake, in any run of this game. */
  readonly place: string;
}

/** A compiled game's machine has this, except in a built page. */
export interface DebugProbe {
  /** Those up to the frame that the machine is at, each of which was also given as a warning. */
  readonly findings: readonly Finding[];
  /** The crash or hang that has ended the run, if the machine itself has noticed one. */
  readonly failure: Incident | undefined;
  /** How many different instructions have run, in flash and in RAM. */
  readonly instructionsReached: number;
  /** The stack as it is now. */
  readCallStack(): CallStack;
  /** A message with that stack below it. */
  withStack(message: string): string;
  /** A byte for each halfword of flash: not 0 where an instruction has run on this machine, in any frame it has played. */
  readReached(): Uint8Array;
  /** What has been learnt by watching, which outlasts a rewind and so is in no checkpoint. */
  saveNotes(): object;
  /** With the checkpoint of the same moment, makes this machine report as if it had played those frames itself. */
  restoreNotes(notes: object): void;
}
