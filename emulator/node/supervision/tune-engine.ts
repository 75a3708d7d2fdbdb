import { setFlagsFromString } from "node:v8";

const FLAGS = [
  // A region is optimised once it has run for about as long as that takes. Node 20 would do it seven times sooner.
  "--wasm-tiering-budget=13000000",
  // The devices are many small functions.
  "--max-inlined-bytecode-size-small=150",
  "--max-inlined-bytecode-size-cumulative=1500",
];

/**
 * Sets how hard V8 optimises, alike for every command. That holds for the whole process, so the library leaves it alone.
 * Call it once a worker has started: with other flags, Node cannot use its own precompiled modules.
 */
export function tuneEngine(): void {
  setFlagsFromString(FLAGS.join(" "));
}
