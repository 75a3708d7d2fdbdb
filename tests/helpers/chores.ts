import { readFileSync } from "node:fs";

/** See tests/firmware/README.md. With a `folder` of four letters, it is another game, which keeps its files there. */
export function chores(folder = "DEMO", file = "chores.bin") {
  const image = readFileSync(new URL(`../firmware/${file}`, import.meta.url), "latin1");
  return Buffer.from(image.replaceAll("DEMO       ", folder.padEnd(11)), "latin1");
}

/** A save as the console writes it: 64 blocks, of which the first holds `score`. */
export function consoleSave(folder: string, score: number) {
  const bytes = Buffer.alloc(330);
  bytes.write(folder.slice(0, 4));
  bytes[4] = 64;
  bytes[10] = 0x80;
  bytes[74] = score;
  return bytes;
}

/** A cart that scores as that firmware does, and prints its score as it starts. */
export function scoreCart(extra = "") {
  const source = readFileSync(new URL("../data/stored-by-0.1.0/game/cart.ts", import.meta.url), "utf8");
  return `${source.replace("  gb.display.init", '  console.log("score", gb.save.get(0));\n$&')}${extra}\n`;
}
