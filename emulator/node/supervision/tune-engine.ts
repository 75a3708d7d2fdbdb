import { setFlagsFromString } from "node:v8";

const FLAGS = [
  // A region is optimised once it has run for about as long as that takes. Node 20 would do it twice as soon.
  "--wasm-tiering-budget=4000000",
  // What is busy in JavaScript is mostly the translator, and briefly. Inlining there costs more than it saves.
  "--max-inlined-bytecode-size-cumulative=200",
  // Generated code says which of its paths are rare. Node 24 heeds that by itself.
  "--experimental-wasm-branch-hinting",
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
