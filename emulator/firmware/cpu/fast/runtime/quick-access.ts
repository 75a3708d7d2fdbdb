// The helpers for loads and stores start with the cases that need no call to the model.
import { type AccessSize, NULL_BYTES } from "../../../bus/memory.ts";
import { PC } from "../../isa/registers.ts";
import { MARKS_OFFSET, Mark } from "../../model/code-marks.ts";
import { CYCLES_LEFT } from "../../model/core-words.ts";
import { accessCycles, type MemoryTiming } from "../../model/timing.ts";
import { TIMING_WORDS } from "../layout.ts";
import { type Code, type Expression, load, local } from "../wasm/code.ts";
import { Expressions, FLASH, isIn, loadWord, offsetIn, RAM, storeWord } from "../wasm/expressions.ts";
import { MOST_PARAMETERS } from "../wasm/module.ts";
import { bytesAt, entryOf, PlainEntry } from "./plain-registers.ts";
import { addReach, countsOf, Reach } from "./profile.ts";

const x = new Expressions();

/** For code that is written before the timing is known. */
export const PRESENT_TIMING: MemoryTiming<Expression> = {
  flashCycles: loadWord(TIMING_WORDS.flashCycles),
  ramCycles: loadWord(TIMING_WORDS.ramCycles),
  lineBytes: loadWord(TIMING_WORDS.lineBytes),
  missingMark: loadWord(TIMING_WORDS.missingMark),
};

const ADDRESS = local(0);
const [ENTRY, CYCLES, CONTENTS] = [0, 1, 2].map((index) => local(MOST_PARAMETERS + index));

const PRESENT_PLACE = x.select(
  isIn(FLASH, loadWord(PC), 1),
  offsetIn(FLASH, loadWord(PC)),
  offsetIn(RAM, loadWord(PC)),
);

/** The start of load(address, size): memory, or a plain register. */
export function writeQuickLoad(code: Code, isProfiled: boolean = false): void {
  const size = local(1);
  writeMemoryLoad(code, size, isProfiled);
  ifPlainRegister(code, size, PlainEntry.PlainBytes, () => writeEnd(code, CYCLES, CONTENTS, isProfiled));
}

/** The start of store(address, value, size): one that would leave a plain register as it is. */
export function writeQuickStore(code: Code, isProfiled: boolean = false): void {
  const [value, size] = [1, 2].map(local);
  ifPlainRegister(code, size, PlainEntry.SettingBytes, () => {
    code.if(x.equal(lowBytes(size, value), CONTENTS));
    writeEnd(code, CYCLES, 0, isProfiled);
    code.end();
  });
}

function writeEnd(code: Code, cyclesLeft: Expression, result: Expression, isProfiled: boolean): void {
  if (isProfiled) code.emit(addReach(x, countsOf(x, PRESENT_PLACE), Reach.Quick));
  code.emit(storeWord(CYCLES_LEFT, cyclesLeft));
  code.return(result);
}

/** Where the marks lie of the instruction at this offset of the memory buffer. */
export function marksAt(offset: Expression): Expression {
  return x.add(x.shiftRight(offset, 1), MARKS_OFFSET);
}

/** For an instruction that turns to a kind of memory that it has not read before, or that is known to read through null. */
function writeMemoryLoad(code: Code, size: Expression, isProfiled: boolean): void {
  const marks = load(1, marksAt(PRESENT_PLACE));
  code.if(x.lessUnsigned(ADDRESS, RAM.start + RAM.bytes));
  code.if(x.or(x.lessUnsigned(NULL_BYTES - 1, ADDRESS), x.and(marks, Mark.NullIsKnown)));
  for (const known of [1, 2, 4] satisfies AccessSize[]) {
    for (const area of [RAM, FLASH]) {
      code.if(x.and(x.equal(size, known), isIn(area, ADDRESS, known)));
      const cyclesLeft = x.subtract(loadWord(CYCLES_LEFT), accessCycles(PRESENT_TIMING, area === RAM, false));
      writeEnd(code, cyclesLeft, load(known, offsetIn(area, ADDRESS)), isProfiled);
      code.end();
    }
  }
  code.end();
  code.end();
}

/** The access must be aligned, and end before the countdown does, since otherwise it has alarms to ring. */
function ifPlainRegister(code: Code, size: Expression, mask: PlainEntry, writeAccess: () => void): void {
  const lastByte = x.or(ADDRESS, 3);
  code.set(ENTRY.index, entryOf(x, lastByte));
  code.if(x.equal(load(4, x.add(ENTRY, PlainEntry.Address)), lastByte));
  code.set(CYCLES.index, x.subtract(loadWord(CYCLES_LEFT), load(4, x.add(ENTRY, PlainEntry.ExtraCycles))));
  const otherBytes = x.and(bytesAt(x, ADDRESS, size), x.xor(load(1, x.add(ENTRY, mask)), -1));
  code.if(x.and(x.lessSigned(0, CYCLES), x.not(x.or(x.and(ADDRESS, x.subtract(size, 1)), otherBytes))));
  const word = load(4, load(4, x.add(ENTRY, PlainEntry.Place)));
  code.set(CONTENTS.index, lowBytes(size, x.shiftRight(word, x.multiply(ADDRESS, 8))));
  writeAccess();
  code.end();
  code.end();
}

function lowBytes(size: Expression, value: Expression): Expression {
  return x.and(value, x.shiftRight(-1, x.multiply(size, -8)));
}
