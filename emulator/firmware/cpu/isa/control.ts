import { type Datapath, Flow, type Operations, type Value } from "./datapath.ts";
import {
  type Behaviour,
  type Encoding,
  type Execute,
  encoding,
  type Fields,
  getAny,
  jump,
  offsetBy,
  plain,
  signExtend,
  thumbTarget,
} from "./encoding.ts";
import { C, LR, N, PRIMASK, V, Z } from "./registers.ts";

/** Each condition is followed, in the numbering, by its opposite. */
const CONDITIONS: readonly [name: string, opposite: string, bits: string, holds: (p: Datapath) => Value][] = [
  ["beq", "bne", "000", (p) => p.get(Z)],
  ["bcs", "bcc", "001", (p) => p.get(C)],
  ["bmi", "bpl", "010", (p) => p.get(N)],
  ["bvs", "bvc", "011", (p) => p.get(V)],
  ["bhi", "bls", "100", (p) => p.and(p.get(C), p.not(p.get(Z)))],
  ["bge", "blt", "101", (p) => p.not(p.xor(p.get(V), p.get(N)))],
  ["bgt", "ble", "110", (p) => p.not(p.or(p.xor(p.get(V), p.get(N)), p.get(Z)))],
];

const UNDEFINED: Behaviour = { flow: Flow.Fault, cycles: 1 };

/** Branches, hints and system instructions (ARMv6-M manual, A5.2.5, A5.2.6 and A5.3.1), and then all that is left. */
export const CONTROL: readonly Encoding[] = [
  ...CONDITIONS.flatMap(([name, opposite, bits, holds]) => [
    conditional(name, `1101 ${bits} 0 iiiiiiii`, holds),
    conditional(opposite, `1101 ${bits} 1 iiiiiiii`, (p) => p.not(holds(p))),
  ]),
  encoding("b", "11100 iiiiiiiiiii", { flow: Flow.Goto, cycles: 2, offset: halfwordsAway(11) }),
  encoding("bl", "11110 s iiiiiiiiii 11 j 1 k iiiiiiiiiii", {
    flow: Flow.Call,
    cycles: 3,
    execute: (p, fields) => link(p, p.pc(), offsetBy(p, p.pc(), callDistance(p, fields), 2)),
  }),
  // Thumb code also returns by popping the address into a low register, but jumps that way more often.
  jump("bx", "01000111 0 1110 xxx", Flow.Return, (p) => thumbTarget(p, p.get(LR))),
  jump("bx", "01000111 0 mmmm xxx", Flow.Jump, (p, { m }) => thumbTarget(p, getAny(p, m))),
  jump("blx", "01000111 1 mmmm xxx", Flow.Call, (p, { m }) =>
    link(p, p.subtract(p.pc(), 2), thumbTarget(p, getAny(p, m))),
  ),

  encoding("cpsie", "10110110 011 0 xxxx", { flow: Flow.System, cycles: 1, execute: (p) => p.set(PRIMASK, 0) }),
  plain("cpsid", "10110110 011 1 xxxx", 1, (p) => p.set(PRIMASK, 1)),
  system("svc", "11011111 xxxxxxxx", 1, (cpu, _registers, _fields, address) => cpu.supervisorCall(address)),
  system("bkpt", "10111110 iiiiiiii", 1, (cpu, _registers, { i }, address) => cpu.breakpoint(i, address)),

  // Hints. WFE may wake for no reason, and here it always does.
  system("wfi", "10111111 0011 0000", 2, (cpu) => cpu.sleep()),
  plain("wfe", "10111111 0010 0000", 2),
  plain("nop", "10111111 xxxx 0000", 1),

  // Special registers and barriers. The common read of PRIMASK needs no help.
  system("msr", "11110011 1000 nnnn 10001000 ssssssss", 3, (cpu, registers, { n, s }) =>
    cpu.writeSpecial(s, registers[n]),
  ),
  encoding("udf", "11110011 11101111 1000 11x1 xxxxxxxx", UNDEFINED),
  plain("mrs", "11110011 11101111 1000 dddd 00010000", 3, (p, { d }) => p.set(d, p.get(PRIMASK))),
  system("mrs", "11110011 11101111 1000 dddd ssssssss", 3, (cpu, registers, { d, s }) => {
    registers[d] = cpu.readSpecial(s);
  }),
  plain("dmb", "11110011 10111111 10001111 0101 xxxx", 3),
  system("dsb", "11110011 10111111 10001111 0100 xxxx", 3),
  system("isb", "11110011 10111111 10001111 0110 xxxx", 3),

  encoding("udf", "xxxxxxxx xxxxxxxx", UNDEFINED),
];

function conditional(mnemonic: string, pattern: string, execute: Execute): Encoding {
  return encoding(mnemonic, pattern, { flow: Flow.Branch, cycles: 1, offset: halfwordsAway(8), execute });
}

function system(mnemonic: string, pattern: string, cycles: number, control?: Behaviour["control"]): Encoding {
  return encoding(mnemonic, pattern, { flow: Flow.System, cycles, control });
}

function halfwordsAway(bits: number): Behaviour["offset"] {
  return (x, { i }) => x.multiply(signExtend(x, i, bits), 2);
}

/** In halfwords. The two bits below the sign are stored as whether they agree with it. */
export function callDistance(x: Operations, { s, j, k, i }: Fields): Value {
  const disagreements = x.xor(x.or(x.shiftLeft(j, 1), k), 3);
  return x.or(x.shiftLeft(x.xor(x.subtract(0, s), disagreements), 21), i);
}

function link(p: Datapath, returnAddress: Value, target: Value): Value {
  p.set(LR, p.or(returnAddress, 1));
  return target;
}
