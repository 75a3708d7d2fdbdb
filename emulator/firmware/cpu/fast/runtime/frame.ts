import { CORE_WORD_COUNT } from "../../model/core-words.ts";
import { fillFrame } from "../../model/exception-frame.ts";
import { type Code, type Expression, store } from "../wasm/code.ts";
import { Expressions, loadWord } from "../wasm/expressions.ts";

const x = new Expressions();

export const CORE: readonly Expression[] = Array.from({ length: CORE_WORD_COUNT }, (_, word) => loadWord(word));

/** Stacks an exception's frame at this offset of the memory buffer. */
export function writeFrame(code: Code, offset: Expression): void {
  const words: Expression[] = [];
  fillFrame(x, CORE, words, 0);
  for (const [index, word] of words.entries()) code.emit(store(4, x.add(offset, 4 * index), word));
}
