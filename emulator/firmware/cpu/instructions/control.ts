import { C, LR, N, PRIMASK, V, Z } from "../core-words.ts";
import { type Behaviour, type Datapath, Flow, type Value } from "../datapath.ts";
import { type Encoding, encoding, getAny, plain, thumbTarget } from "./encoding.ts";

/** EQ, CS, MI, VS, HI, GE and GT. Each is followed, in the numbering, by its opposite. */
const CONDITIONS: readonly ((p: Datapath) => Value)[] = [
  (p) => p.get(Z),
  (p) => p.get(C),
  (p) => p.get(N),
  (p) => p.get(V),
  (p) => p.and(p.get(C), p.not(p.get(Z))),
  (p) => p.not(p.xor(p.get(V), p.get(N))),
  (p) => p.not(p.or(p.xor(p.get(V), p.get(N)), p.get(Z))),
];

export const UNDEFINED: Behaviour = { flow: Flow.Fault, cycles: 1 };

/** Branches, hints and system instructions (ARMv6-M manual, A5.2.5, A5.2.6 and A5.3.1). */
export const CONTROL: readonly Encoding[] = [
  // UDF and SVC take the place of the last two conditions.
  encoding("1101 1110 iiiiiiii", () => UNDEFINED),
  encoding("1101 1111 iiiiiiii", (_, pc) => system(1, (cpu) => cpu.supervisorCall(pc - 4))),

  // B with and without a condition, BL, BX and BLX
  encoding("1101 ccc o iiiiiiii", ({ c, o, i }, pc) => ({
    flow: Flow.Branch,
    cycles: 1,
    target: pc + 2 * signed(i, 8),
    execute: o ? (p) => p.not(CONDITIONS[c](p)) : CONDITIONS[c],
  })),
  encoding("11100 iiiiiiiiiii", ({ i }, pc) => ({ flow: Flow.Goto, cycles: 2, target: pc + 2 * signed(i, 11) })),
  encoding("11110 s iiiiiiiiii 11 j 1 k iiiiiiiiiii", ({ s, j, k, i }, pc) => {
    const target = pc + 2 * signed((s << 23) | ((j ^ s ^ 1) << 22) | ((k ^ s ^ 1) << 21) | i, 24);
    return { flow: Flow.Call, cycles: 3, target, execute: (p) => link(p, pc, target) };
  }),
  encoding("01000111 0 mmmm xxx", ({ m }, pc) => ({
    // Thumb code also returns by popping the address into a low register, but jumps that way more often.
    flow: m === LR ? Flow.Return : Flow.Jump,
    cycles: 2,
    execute: (p) => thumbTarget(p, getAny(p, m, pc)),
  })),
  encoding("01000111 1 mmmm xxx", ({ m }, pc) => ({
    flow: Flow.Call,
    cycles: 2,
    execute: (p) => link(p, pc - 2, thumbTarget(p, getAny(p, m, pc))),
  })),

  // CPSIE, CPSID and BKPT
  encoding("10110110 011 0 xxxx", () => ({ ...system(1), execute: (p) => p.set(PRIMASK, 0) })),
  encoding("10110110 011 1 xxxx", () => plain(1, (p) => p.set(PRIMASK, 1))),
  encoding("10111110 iiiiiiii", ({ i }, pc) => system(1, (cpu) => cpu.breakpoint(i, pc - 4))),

  // WFI, WFE and the other hints. WFE may wake for no reason, and here it always does.
  encoding("10111111 0011 0000", () => system(2, (cpu) => cpu.sleep())),
  encoding("10111111 0010 0000", () => plain(2)),
  encoding("10111111 xxxx 0000", () => plain(1)),

  // MSR; MRS, of which the common read of PRIMASK needs no help; DMB; DSB and ISB
  encoding("11110011 1000 nnnn 10001000 ssssssss", ({ n, s }) =>
    system(3, (cpu, core) => cpu.writeSpecial(s, core[n])),
  ),
  encoding("11110011 11101111 1000 11x1 ssssssss", () => UNDEFINED),
  encoding("11110011 11101111 1000 dddd 00010000", ({ d }) => plain(3, (p) => p.set(d, p.get(PRIMASK)))),
  encoding("11110011 11101111 1000 dddd ssssssss", ({ d, s }) =>
    system(3, (cpu, core) => {
      core[d] = cpu.readSpecial(s);
    }),
  ),
  encoding("11110011 10111111 10001111 0101 xxxx", () => plain(3)),
  encoding("11110011 10111111 10001111 01x0 xxxx", () => system(3)),
];

function system(cycles: number, control?: Behaviour["control"]): Behaviour {
  return { flow: Flow.System, cycles, control };
}

function link(p: Datapath, returnAddress: number, target: Value): Value {
  p.set(LR, returnAddress | 1);
  return target;
}

function signed(value: number, bits: number): number {
  return (value << (32 - bits)) >> (32 - bits);
}
