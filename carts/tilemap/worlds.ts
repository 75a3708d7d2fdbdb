import type { Point } from "gbmeta";

export interface World {
  name: string;
  /** How many kinds of tile the plan may use. Up to 16, the default, two tiles share a byte. */
  kinds?: number;
  /** Where the fox starts, or starts again, in pixels. */
  entry: Point;
  ghosts: readonly Point[];
  /** A character for each tile, from `LEGEND`. */
  plan: readonly string[];
}

/** From west to east. Where two worlds meet, their openings are on the same rows. */
export const WORLDS: readonly World[] = [
  {
    name: "CLOVER MEADOW",
    entry: { x: 42, y: 200 },
    ghosts: [
      { x: 34, y: 32 },
      { x: 178, y: 48 },
      { x: 210, y: 128 },
    ],
    plan: [
      "TTTTTTT~~TTTTTTT",
      "TT,..*T~~*.,___T",
      "T.....,~~..._k_T",
      "T,..o..~~~..___T",
      "T......~~~....,T",
      "T*.___bbbb__.TTT",
      "T..___bbbb__..*T",
      "T,.__.~~~~__...T",
      "T..__.~~~*___.,T",
      "T.___*~~~=##D###",
      "T.__.,~~~=.__,.T",
      "T,__..~~~=.___.T",
      "T.__.,*~~=,_____",
      "T.__...~~=._____",
      "TT,..o.~~=*.,.*T",
      "TTTTTTT~~#######",
    ],
  },
  {
    name: "FROSTPINE PASS",
    entry: { x: 18, y: 200 },
    ghosts: [{ x: 194, y: 66 }],
    plan: [
      "TTTTTTTTTTTTTTTTTTTTTT",
      "T___.,TT*.~~~~~~.TT.TT",
      "T_k_...T.~~~___~~..,.T",
      "T___.....~~~_k_~~~...T",
      "T..._.o.,~~~___~~~.o.T",
      "T*..__...~~~bb~~~~...T",
      "TTT.__.TT.~~bb~~~..,TT",
      "TT,.__.*T..,__......*T",
      "T...______________...T",
      "T.o.______________.,.T",
      "T...__..T.*=####D#####",
      "TT.,__.,...=.,.._..*.T",
      "______..o..=*..___,..T",
      "______....T=######D###",
      "T..,..~~~.*=T,...___.T",
      "TT*..~~~~~.=.o.,._____",
      "TTT.~~~~~~T=T....,____",
      "TTTT~~~~~TT###########",
    ],
  },
  {
    name: "EMBER KEEP",
    kinds: 19,
    entry: { x: 18, y: 248 },
    ghosts: [
      { x: 114, y: 96 },
      { x: 194, y: 224 },
    ],
    plan: [
      "=##w#t#B#t#w##=",
      "=~~~s_____s~~~=",
      "=~~~.__F__.~~~=",
      "=~~~._____.~~~=",
      "=#w#B#tDt#B#w#=",
      "=o,..s.c.s...o=",
      "=......c....,o=",
      "=.T..T.c.T..T.=",
      "=~~~~~bbb~~~~~=",
      "=~~~~~bbb~~~~~=",
      "=~~..,.c...~~~=",
      "=~..T..c..T..*=",
      "=*.....c......=",
      "=#t#=..c..,...=",
      "#oo.#..c.~~bb~=",
      "_______c.~____=",
      "_______c.~__k_=",
      "=o.,....*~____=",
      "###t##B###t####",
    ],
  },
];
