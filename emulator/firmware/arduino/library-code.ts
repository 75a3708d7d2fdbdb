// Two places in the official library that gbmeta listens at. Published games have no symbols, so each is found by its
// shape, which compilers keep whatever registers and order they choose.
import type { Decoded } from "../cpu/isa/decode.ts";
import { Listing, mnemonicOf } from "./listing.ts";

const MULS = { mask: 0xffc0, bits: 0x4340 };
const EORS = { mask: 0xffc0, bits: 0x4040 };
/** The second half of a `bl`. */
const CALL = { mask: 0xf800, bits: 0xf800 };
const ADDS_REGISTERS = { mask: 0xfe00, bits: 0x1800 };
const MOVS_R0 = 0x2000;

/** An instruction before which a register holds something of interest. */
export interface Site {
  readonly address: number;
  readonly register: number;
}

export interface LibrarySites {
  /** In `pickRandomSeed`: the register has the seed that has just been picked. */
  readonly seeds: readonly Site[];
  /** In `gb.update`, as a frame starts: r0 has `millis()`, and the register the ms that a frame may take. */
  readonly frameStarts: readonly Site[];
}

export function findLibrarySites(image: Uint8Array): LibrarySites {
  const listing = new Listing(image);
  return {
    seeds: listing.findPairs(MULS, EORS, 6).flatMap((offset) => seedAt(listing, offset)),
    frameStarts: listing.findPairs(CALL, ADDS_REGISTERS, 5).flatMap((offset) => frameStartAt(listing, offset)),
  };
}

/** `micros() * micros() ^ analogRead(1) * analogRead(2)`: two calls each of two functions, and two products. */
function seedAt(listing: Listing, offset: number): Site[] {
  const callees: number[] = [];
  const pins = new Set<number>();
  let products = 0;
  for (const instruction of listing.before(offset, 28)) {
    const pin = (instruction.opcode >>> 16) - MOVS_R0;
    if (pin === 1 || pin === 2) pins.add(pin);
    if (mnemonicOf(instruction) === "muls") products++;
    if (mnemonicOf(instruction) === "bl" && callees.push(instruction.callee) === 4) break;
  }
  const isTwoPairs =
    callees.length === 4 && callees.every((callee) => callees.filter((other) => other === callee).length === 2);
  if (!isTwoPairs || products !== 2 || pins.size !== 2) return [];
  const { next, fields } = listing.at(offset);
  return [{ address: next, register: fields.d }];
}

/** `nextFrameMillis = millis() + timePerFrame`, a byte; then a count goes up, a flag is cleared, and `micros()` is called. */
function frameStartAt(listing: Listing, offset: number): Site[] {
  const { address, fields } = listing.at(offset);
  if (fields.m !== 0 && fields.n !== 0) return [];
  const register = fields.m | fields.n;
  const before = upToCall([...listing.before(offset, 6)]);
  if (!before.some((load) => mnemonicOf(load) === "ldrb" && load.fields.t === register)) return [];
  const betweenCalls = [...before, ...upToCall(listing.from(offset, 18))];
  const stores = betweenCalls.filter((instruction) => mnemonicOf(instruction).startsWith("str"));
  const addsOne = betweenCalls.some((instruction) => mnemonicOf(instruction) === "adds" && instruction.fields.i === 1);
  return stores.length >= 3 && addsOne ? [{ address, register }] : [];
}

/** Nothing, if there is no call among them. */
function upToCall(instructions: Decoded[]): Decoded[] {
  const call = instructions.findIndex((instruction) => mnemonicOf(instruction) === "bl");
  return instructions.slice(0, Math.max(call, 0));
}
