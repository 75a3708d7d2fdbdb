import {
  type AccessSize,
  FLASH_BYTES,
  FLASH_OFFSET,
  PLAIN_REGISTERS_OFFSET,
  RAM_BYTES,
  RAM_OFFSET,
  RAM_START,
} from "../../../bus/memory.ts";
import { CYCLES_LEFT } from "../../model/core-words.ts";
import { ENTRY_BYTES, Entry, HASH_BITS, HASH_FACTOR } from "../plain-registers.ts";
import { type Code, type Expression, load, local } from "../wasm/code.ts";
import { Expressions, isWithin, loadWord, storeWord } from "../wasm/expressions.ts";
import { MOST_PARAMETERS } from "../wasm/module.ts";

const x = new Expressions();

const ADDRESS = local(0);
const [ENTRY, CYCLES, CONTENTS] = [0, 1, 2].map((index) => local(MOST_PARAMETERS + index));

/** The start of load(address, size): what needs no JavaScript. */
export function writeQuickLoad(code: Code): void {
  const size = local(1);
  writeMemoryLoad(code, size);
  ifPlainRegister(code, size, () => {
    code.emit(storeWord(CYCLES_LEFT, CYCLES));
    code.return(CONTENTS);
  });
}

/** The start of store(address, value, size): one that would leave a plain register as it is. */
export function writeQuickStore(code: Code): void {
  const [value, size] = [1, 2].map(local);
  ifPlainRegister(code, size, () => {
    code.if(x.equal(lowBytes(size, value), CONTENTS));
    code.emit(storeWord(CYCLES_LEFT, CYCLES));
    code.return(0);
    code.end();
  });
}

/** For an instruction that turns to a kind of memory that it has not read before. */
function writeMemoryLoad(code: Code, size: Expression): void {
  const inRam = x.xor(ADDRESS, RAM_START);
  code.if(x.lessUnsigned(ADDRESS, RAM_START + RAM_BYTES));
  for (const known of [1, 2, 4] satisfies AccessSize[]) {
    code.if(x.equal(size, known));
    code.returnIf(isWithin(inRam, RAM_BYTES, known), load(known, x.add(inRam, RAM_OFFSET)));
    code.returnIf(isWithin(ADDRESS, FLASH_BYTES, known), load(known, x.add(ADDRESS, FLASH_OFFSET)));
    code.end();
  }
  code.end();
}

/** The access must be aligned, and end before the countdown does, since otherwise it has alarms to ring. */
function ifPlainRegister(code: Code, size: Expression, writeAccess: () => void): void {
  const lastByte = x.or(ADDRESS, 3);
  const hash = x.shiftRight(x.multiply(lastByte, HASH_FACTOR), 32 - HASH_BITS);
  code.set(ENTRY.index, x.add(x.multiply(hash, ENTRY_BYTES), PLAIN_REGISTERS_OFFSET));
  code.if(x.equal(load(4, x.add(ENTRY, Entry.Address)), lastByte));
  code.set(CYCLES.index, x.subtract(loadWord(CYCLES_LEFT), load(4, x.add(ENTRY, Entry.ExtraCycles))));
  code.if(x.and(x.lessSigned(0, CYCLES), x.not(x.and(ADDRESS, x.subtract(size, 1)))));
  const word = load(4, load(4, x.add(ENTRY, Entry.Place)));
  code.set(CONTENTS.index, lowBytes(size, x.shiftRight(word, x.multiply(ADDRESS, 8))));
  writeAccess();
  code.end();
  code.end();
}

function lowBytes(size: Expression, value: Expression): Expression {
  return x.and(value, x.shiftRight(-1, x.multiply(size, -8)));
}
