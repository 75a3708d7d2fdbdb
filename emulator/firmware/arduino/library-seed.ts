// The official library seeds `random()` with `micros() * micros() ^ analogRead(1) * analogRead(2)`. That moves with every
// cycle of start-up, and so with the compiler, its options and the files on the card. The calculation still runs here,
// but its result is replaced by one that follows only from the user's seed, and from how many have been picked.
import { Random } from "../../../core/random.ts";
import { BOOTLOADER_BYTES } from "../bus/memory.ts";
import { Decoded } from "../cpu/isa/decode.ts";
import type { Processor } from "../cpu/processor.ts";

/** The calculation takes about 18 halfwords when optimised, and 26 when not. */
const MAX_HALFWORDS = 32;
const EORS = 0x4040;
const EORS_MASK = 0xffc0;
const MOVS_R0 = 0x2000;
/** Keeps these numbers apart from the ADC's noise, which has the same seed. */
const STREAM = 0x5eed_5eed;

/** A point at which a register holds the seed that has just been picked. */
export interface SeedPick {
  readonly address: number;
  readonly register: number;
}

/** Finds the calculation by its shape, which compilers keep whatever registers and order they choose. */
export function findSeedPicks(image: Uint8Array): SeedPick[] {
  const halfwordAt = (offset: number): number => image[offset] | (image[offset + 1] << 8);
  const picks: SeedPick[] = [];
  for (let offset = 2 * MAX_HALFWORDS; offset < image.length; offset += 2) {
    if (image[offset + 1] !== EORS >> 8 || (halfwordAt(offset) & EORS_MASK) !== EORS) continue;
    if (isSeedCalculation(halfwordAt, offset))
      picks.push({ address: BOOTLOADER_BYTES + offset + 2, register: image[offset] & 7 });
  }
  return picks;
}

/** Whether the code before `end` calls one function twice, another with 1 and with 2, and multiplies twice. */
function isSeedCalculation(halfwordAt: (offset: number) => number, end: number): boolean {
  const callees: number[] = [];
  const analogPins: number[] = [];
  let products = 0;
  for (let offset = end - 2; offset >= end - 2 * MAX_HALFWORDS && callees.length < 4; offset -= 2) {
    const halfword = halfwordAt(offset);
    const pair = (halfwordAt(offset - 2) << 16) | halfword;
    if (new Decoded(pair, offset - 2).encoding.mnemonic === "bl") {
      // Flash is small, so the low bits of each half say where a call goes.
      callees.push(offset + (((((pair >> 16) << 11) | (pair & 0x7ff)) << 10) >> 9));
      offset -= 2;
    } else if (halfword === MOVS_R0 + 1 || halfword === MOVS_R0 + 2) analogPins.push(halfword - MOVS_R0);
    else if (new Decoded(halfword << 16, offset).encoding.mnemonic === "muls") products++;
  }
  const isTwoPairs =
    callees.length === 4 && callees.every((callee) => callees.filter((other) => other === callee).length === 2);
  return isTwoPairs && products === 2 && analogPins.includes(1) && analogPins.includes(2);
}

/** Hands the library its seeds. */
export class LibrarySeeds {
  readonly state: { readonly random: object; picks: readonly SeedPick[] };
  private readonly random: Random;
  private hooked = "";
  private removers: (() => void)[] = [];

  constructor(
    private readonly processor: Pick<Processor, "monitor" | "registers">,
    seed: number,
  ) {
    this.random = new Random(seed ^ STREAM);
    this.state = { random: this.random.state, picks: [] };
  }

  /** Call when a program has been put into flash. */
  use(picks: readonly SeedPick[]): void {
    this.state.picks = picks.map((pick) => ({ ...pick }));
    this.hook();
  }

  /** Call when the state has been restored. */
  hook(): void {
    const { monitor, registers } = this.processor;
    const wanted = JSON.stringify(this.state.picks);
    if (wanted === this.hooked) return;
    this.hooked = wanted;
    for (const remove of this.removers) remove();
    this.removers = this.state.picks.map(({ address, register }) =>
      monitor.setProbe(address, () => {
        // The core ignores a seed of 0.
        registers[register] = 1 + this.random.below(2 ** 32 - 1);
      }),
    );
  }
}
