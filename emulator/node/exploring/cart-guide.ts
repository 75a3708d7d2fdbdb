import { GameFailure } from "../../board/errors.ts";
import type { CartBundle } from "../../board/game-bundle.ts";
import type { Game, Machine, MachineOptions } from "../../board/machine.ts";
import { loadByEval, openCart } from "../../cart/open-cart.ts";
import { type Guide, MarkScanner } from "../../snapshot/exploring/guide.ts";
import { layOutVariables } from "./cart-state.ts";
import type { CartProbes, InstrumentedCart } from "./instrument-cart.ts";

/** A frame that loops this often is taken for a hang, long before the clock would say so, and on every host alike. */
const MAX_TURNS = 50_000_000;

/** Follows a cart by its statements and its variables. Its state cannot be copied, so it has no saves. */
export class CartGuide implements Guide {
  readonly game: Game;
  private readonly marks: Int32Array;
  private readonly probes: CartProbes;
  private readonly scanner: MarkScanner;

  constructor(bundle: CartBundle, { code, markCount }: InstrumentedCart) {
    this.marks = new Int32Array(Math.ceil(markCount / 4));
    this.scanner = new MarkScanner(this.marks.length, 1);
    const runAway = (): never => {
      throw new Error("its loop does not end");
    };
    this.probes = { marks: new Uint8Array(this.marks.buffer), turns: 0, runAway };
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

  takeNewCode(): number[] {
    return this.scanner.takeNew(this.marks);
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
