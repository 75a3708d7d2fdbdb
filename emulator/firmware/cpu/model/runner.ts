/**
 * How a stretch of code ended; PC says where. A guest call is a call on the host too, but only as a guess at where
 * control will come back. All state is in the core words, so the host's stack can be dropped at any time.
 */
export enum Exit {
  Returned,
  /** The same guest function goes on, elsewhere. */
  Jumped,
  /** Drop the host's stack: the run is over, or the calls are too deep, or an exception returned somewhere else. */
  Unwind,
}

/** The points at which alarms ring and interrupts are taken, apart from system instructions. */
export enum Boundary {
  /** A call, a return or a computed jump. It serves only what is `PATIENCE_CYCLES` late. */
  Transfer,
  /** A branch that closes a loop. */
  Loop,
}

/** What interpreted and translated code both ask of the processor. `depth` is how many more calls may nest. */
export interface Runner {
  /** Runs from PC until that function returns. */
  runFunction(depth: number): Exit;
  /** Rings alarms and runs the handlers that are due. Returns true unless the caller can go on from the same PC. */
  serve(depth: number, boundary: Boundary): boolean;
}
