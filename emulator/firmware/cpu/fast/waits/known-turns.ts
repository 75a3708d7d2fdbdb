import { lowestBit } from "../../../bus/bits.ts";
import { PC } from "../../isa/registers.ts";
import { LOOP_HASH_MASK } from "../layout.ts";
import { Turn } from "./turn.ts";

const TURN_COUNT = 16;
export const LOOP_COUNT: number = LOOP_HASH_MASK / 2 + 1;

/** What is known of a loop only steers the search, so it does no harm if two have the same number. */
export function loopAt(address: number): number {
  return (address & LOOP_HASH_MASK) >> 1;
}

/** The turns that were lately found to change nothing. A loop keeps its last, and a compiled one for each SP. */
export class KnownTurns {
  readonly turns: Turn[];
  /** For each loop, a bit for each turn of its own. */
  private readonly masks = new Uint16Array(LOOP_COUNT);
  private readonly lastUses = new Float64Array(TURN_COUNT);
  private useCount = 0;

  constructor(words: Int32Array) {
    this.turns = Array.from({ length: TURN_COUNT }, () => new Turn(words));
  }

  forget(): void {
    this.masks.fill(0);
  }

  /** The one that would recur from the present state. */
  recall(core: Int32Array): Turn | undefined {
    for (let rest = this.masks[loopAt(core[PC])]; rest !== 0; rest &= rest - 1) {
      const place = lowestBit(rest);
      const turn = this.turns[place];
      if (!turn.recurs(core)) continue;
      this.lastUses[place] = ++this.useCount;
      return turn;
    }
    return undefined;
  }

  /** Keeps a copy, and returns its place in `turns`. */
  keep(found: Turn): number {
    const { turns, masks, lastUses } = this;
    const loop = loopAt(found.address);
    const isOutdated = ({ compiled, stackPointer }: Turn): boolean =>
      found.compiled ? compiled !== undefined && stackPointer === found.stackPointer : compiled === undefined;
    const outdated = turns.findIndex((turn, index) => masks[loop] & (1 << index) && isOutdated(turn));
    const place = outdated >= 0 ? outdated : lastUses.indexOf(Math.min(...lastUses));
    masks[loopAt(turns[place].address)] &= ~(1 << place);
    masks[loop] |= 1 << place;
    lastUses[place] = ++this.useCount;
    turns[place].copyFrom(found);
    return place;
  }
}
