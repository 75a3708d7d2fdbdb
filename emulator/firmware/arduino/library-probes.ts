import { Random } from "../../../core/random.ts";
import type { Processor } from "../cpu/processor.ts";
import type { LibrarySites } from "./library-code.ts";

/** Keeps these seeds apart from the ADC's noise, which follows the same number. */
const STREAM = 0x5eed_5eed;

/**
 * Listens to the official library, and hands it its seeds. Its own are made from the clock, and so move with every
 * cycle of start-up: with the compiler, its options and the files on the card. That calculation still runs, but its
 * result is replaced by one that follows only from the user's seed, and from how many have been picked.
 */
export class LibraryProbes {
  readonly state: { readonly random: object; sites: LibrarySites };
  private readonly random: Random;
  private probed = "";
  private removers: (() => void)[] = [];

  constructor(
    private readonly processor: Pick<Processor, "parts">,
    seed: number,
    private readonly onFrameStart: (millis: number, budgetMs: number) => void,
  ) {
    this.random = new Random(seed ^ STREAM);
    this.state = { random: this.random.state, sites: { seeds: [], frameStarts: [] } };
  }

  get knowsPace(): boolean {
    return this.state.sites.frameStarts.length > 0;
  }

  /** Call when a program has been put into flash. */
  use(sites: LibrarySites): void {
    // A checkpoint is restored in place, which must not reach the sites that machines share.
    this.state.sites = structuredClone(sites);
    this.setProbes();
  }

  /** Call when the state has been restored. */
  setProbes(): void {
    const { hooks, core: registers } = this.processor.parts;
    const { sites } = this.state;
    const wanted = JSON.stringify(sites);
    if (wanted === this.probed) return;
    this.probed = wanted;
    for (const remove of this.removers) remove();
    const pickSeed = (register: number): void => {
      // The core ignores a seed of 0.
      registers[register] = 1 + this.random.below(2 ** 32 - 1);
    };
    this.removers = [
      ...sites.seeds.map(({ address, register }) => hooks.setProbe(address, () => pickSeed(register))),
      ...sites.frameStarts.map(({ address, register }) =>
        hooks.setProbe(address, () => this.onFrameStart(registers[0], registers[register])),
      ),
    ];
  }
}
