import { SpriteSheet, surfaceFromBytes } from "gbmeta";

/** Each ink's four bytes: blue, green, red and alpha. Fins let the water through. */
const BGRA: Record<string, readonly number[]> = {
  ".": [0, 0, 0, 0],
  "#": [56, 24, 24, 255],
  W: [248, 248, 255, 255],
  w: [224, 192, 184, 255],
  O: [40, 136, 255, 255],
  o: [40, 80, 216, 255],
  Y: [80, 232, 255, 255],
  y: [48, 176, 240, 255],
  G: [128, 232, 160, 255],
  g: [104, 168, 64, 255],
  R: [120, 104, 255, 255],
  r: [104, 56, 192, 255],
  "+": [96, 184, 255, 176],
  "~": [224, 248, 255, 128],
};

const CLOWNFISH = [
  "......++++.......",
  ".....+######.....",
  "++..##OWWOOW##...",
  "+++#WOOWWOOWOO#..",
  "++#OWOOWWOOWO#O#.",
  ".+#OWOOWWoOWOOO#.",
  "++#owoowwoowooo#.",
  "+++#woowwoowo##..",
  "++..#########....",
  "......++..++.....",
];

const BANNERFISH = [
  "~~~WW........",
  "....WW#......",
  "....#WW#.....",
  "...#Y#WW#....",
  "..#YY#WW##...",
  "+.#YY#WW##W#.",
  "++#YY#WW#W#W#",
  "++#yY#WW#WWyy",
  "+.#yy#ww##w#.",
  "...#y#ww###..",
  "....###w#....",
  ".....~~#.....",
];

const PUFFER = [
  ".....~..~.....",
  "...~######.~..",
  "...#GGYYGG#...",
  "+.#gGGGGGWW#..",
  "++#GgGGgGW#G#~",
  "++#gGG++GGGG#.",
  "++#ggg++GGGrR.",
  "+.#wWWWWWWWW#~",
  "..~#wwWWWWw#..",
  "....#######~..",
  ".....~..~.....",
];

const SEAHORSE = [
  "...+.+....",
  "..+###....",
  ".+#RRR#...",
  "..#RR#R###",
  ".+#rRRRRR#",
  "..#rR####.",
  "~~#rRY#...",
  "~#rRRYY#..",
  "~#rRRyy#..",
  "~#rrRYY#..",
  "..#rRy#...",
  "...#rR#...",
  ".##.#R#...",
  "#R#.#R#...",
  "#rR#Rr#...",
  ".#rrr#....",
  "..###.....",
];

/** They all face right. */
export const SPECIES: readonly SpriteSheet[] = [CLOWNFISH, BANNERFISH, PUFFER, SEAHORSE].map((rows) => {
  const bytes = [...rows.join("")].flatMap((ink) => BGRA[ink]);
  return new SpriteSheet(surfaceFromBytes(bytes, "bgra", rows[0].length, rows.length));
});
