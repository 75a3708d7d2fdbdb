import { GameFailure } from "../../board/errors.ts";
import type { CartBundle } from "../../board/game-bundle.ts";
import type { Game, Machine, MachineOptions } from "../../board/machine.ts";
import { loadByEval, openCart } from "../../cart/open-cart.ts";
import type { Guide } from "../../snapshot/exploring/guide.ts";
import { layOutVariables } from "./cart-state.ts";
import type { CartProbes, InstrumentedCart } from "./instrument-cart.ts";

/** A frame that loops this often is taken for a hang, long before the clock would say so, and on every host alike. */
const MAX_TURNS = 50_000_000;

/** Follows a cart by its statements and its variables. Its state cannot be copied, so it has no saves. */
export class CartGuide implements Guide {
  readonly game: Game;
  private readonly probes: CartProbes;
  /** For each mark, the least distance at which it has been given. */
  private readonly distances: Uint8Array;

  constructor(bundle: CartBundle, { code, markCount }: InstrumentedCart) {
    this.distances = new Uint8Array(markCount).fill(0xff);
    const runAway = (): never => {
      throw new Error("its loop does not end");
    };
    this.probes = { marks: new Uint8Array(markCount), turns: 0, runAway };
    const cart = openCart({ ...bundle, code }, (source) => {
      const { value, url } = loadByEval(source);
      return { value: (value as (probes: CartProbes) => unknown)(this.probes), url };
    });
    this.game = { ...cart, start: (options) => this.start(cart, options) };
  }

  resume(options: MachineOptions): Machine {
    return this.game.start(options);
  }

  save(): undefined {}

  rearm(): void {}

  takeNewCode(distance: number): number[] {
    const { distances } = this;
    const { marks } = this.probes;
    const found: number[] = [];
    for (let mark = 0; mark < marks.length; mark++) {
      if (marks[mark] === 0 || distances[mark] <= distance) continue;
      distances[mark] = distance;
      found.push(mark);
    }
    marks.fill(0);
    return found;
  }

  readState(target: Uint8Array): void {
    layOutVariables(this.probes.readVariables?.() ?? [], target);
  }

  private start(cart: Game, options?: MachineOptions): Machine {
    const { probes } = this;
    probes.turns = Infinity;
    const machine = cart.start(options);
    const step = machine.step.bind(machine);
    machine.step = (buttons) => {
      probes.turns = MAX_TURNS;
      try {
        return step(buttons);
      } catch (error) {
        if (probes.turns >= 0 || !(error instanceof GameFailure)) throw error;
        throw new GameFailure(error.message.replace(" crashed in frame ", " hung in frame "), error.frame);
      }
    };
    return machine;
  }
}
