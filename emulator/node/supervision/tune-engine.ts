import { setFlagsFromString } from "node:v8";

const FLAGS = [
  // A region is optimised once it has run for about as long as that takes. Node 20 would do it seven times sooner.
  "--wasm-tiering-budget=13000000",
  // The devices are many small functions, of which only the usual calls are worth the compiler's time.
  "--max-inlined-bytecode-size-small=150",
  "--max-inlined-bytecode-size-cumulative=1500",
  "--min-inlining-frequency=0.4",
  // Copying loops takes that time too, and gains nothing here.
  "--no-turbo-loop-peeling",
  "--no-wasm-loop-peeling",
  "--no-wasm-loop-unrolling",
];
/** That of Node 24. V8 prints a complaint about any flag that it has dropped, so a later one is left as it is. */
const LAST_KNOWN_V8 = 13;

/**
 * Sets how hard V8 optimises, alike for every command. That holds for the whole process, so the library leaves it alone.
 * Call it once a worker has started: with other flags, Node cannot use its own precompiled modules.
 */
export function tuneEngine(): void {
  if (Number.parseInt(process.versions.v8, 10) <= LAST_KNOWN_V8) setFlagsFromString(FLAGS.join(" "));
}
