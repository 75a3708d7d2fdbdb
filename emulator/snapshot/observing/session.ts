import type { ButtonMask } from "../../board/buttons.ts";
import { type CardOverlay, mergeOverlays } from "../../board/card.ts";
import type { Game, Machine, MachineOptions } from "../../board/machine.ts";
import { FreezeWatch } from "../freeze-watch.ts";
import { Observer, type ObserverOptions } from "./observer.ts";

/** A game under test: it fails if it freezes, can be asked expressions, and can be switched off and on. */
export class Session {
  readonly observer: Observer;
  private watch: FreezeWatch;
  private card: CardOverlay | undefined;

  constructor(
    private readonly game: Game,
    private readonly options: MachineOptions,
    private readonly observing: ObserverOptions = {},
  ) {
    this.card = options.card;
    // A cart can print while it starts, before there is a machine to observe.
    const early: string[] = [];
    const machine = this.start((text) => (this.observer ? this.observer.output.add(text) : early.push(text)));
    this.observer = new Observer(game, { machine, card: this.card }, observing);
    this.observer.output.add(early.join(""));
    this.watch = new FreezeWatch(machine, game.name);
  }

  get machine(): Machine {
    return this.observer.machine;
  }

  /** The card as the game has left it. */
  get cardNow(): CardOverlay {
    return mergeOverlays(this.card, structuredClone(this.machine.readCardChanges()));
  }

  /** Runs a frame, and returns its length in emulated ms. Its sound is left in `observer.samples`. */
  step(buttons: ButtonMask): number {
    const durationMs = this.watch.step(buttons);
    this.observer.noteFrame(durationMs, this.takeSound());
    return durationMs;
  }

  /** Fails a game that has stalled and never comes out of it. Nothing should be read after this, or played. */
  finish(): void {
    this.watch.finish();
  }

  restart(): void {
    const { observer } = this;
    this.card = this.cardNow;
    this.finish();
    observer.output.clear();
    const machine = this.start((text) => observer.output.add(text));
    observer.follow(machine, this.card);
    this.watch = new FreezeWatch(machine, this.game.name);
  }

  private takeSound(): Int16Array | undefined {
    const { machine, options, observing } = this;
    return options.sound || (observing.sound && !machine.dropSilence?.()) ? machine.takeSound() : undefined;
  }

  private start(hear: (text: string) => void): Machine {
    const onPrint = (text: string): void => {
      hear(text);
      this.options.onPrint?.(text);
    };
    const sound = this.options.sound || this.observing.sound;
    return this.game.start({ ...this.options, sound, card: this.card, onPrint });
  }
}
