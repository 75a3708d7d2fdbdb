import { setFlagsFromString } from "node:v8";

/** Up to about here, compiling the emulator's own code thoroughly takes longer than it saves. */
const SHORT_RUN_FRAMES = 500;

const EVERY_RUN = [
  // A region is optimised once it has run for about as long as that takes. Node 20 would do it seven times sooner.
  "--wasm-tiering-budget=13000000",
  // The devices are many small functions.
  "--max-inlined-bytecode-size-small=100",
].join(" ");
const SHORT_RUN = "--max-inlined-bytecode-size-cumulative=100 --no-turbo-loop-peeling";

/**
 * Sets how hard V8 optimises, for a run of this length. That holds for the whole process, so it is for the command
 * line alone. Call it once any worker has started: with other flags, Node cannot use its own precompiled modules.
 */
export function tuneEngine(frames: number): void {
  setFlagsFromString(EVERY_RUN);
  if (frames <= SHORT_RUN_FRAMES) setFlagsFromString(SHORT_RUN);
}
