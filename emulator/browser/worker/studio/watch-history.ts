import type { ButtonMask } from "../../../board/buttons.ts";
import type { CardOverlay } from "../../../board/card.ts";
import type { Game, Machine, MachineOptions } from "../../../board/machine.ts";
import { isAudible } from "../../../snapshot/observing/audible.ts";
import { Observer } from "../../../snapshot/observing/observer.ts";
import { ChangeWatch } from "../../../snapshot/observing/screen-watch.ts";

const MAX_PRINTED_CHARACTERS = 8_000_000;

interface FrameFacts {
  buttons: ButtonMask;
  durationMs: number;
  still: number;
  sound: boolean;
  printed: string;
}

/** An observer whose `$sound` is told to it, rather than worked out from samples. */
class RecalledObserver extends Observer {
  sound = false;

  override get $sound(): boolean {
    return this.sound;
  }
}

/**
 * Keeps what an expression may ask of a frame that the machine itself does not hold, so that it has an answer at any
 * point of the timeline, however the game got there.
 */
export class WatchHistory {
  /** The game to run. Every machine of it notes the frames that it is the first to play. */
  readonly game: Game;
  /** Item 0 is the game's start. */
  private readonly facts: (FrameFacts | undefined)[] = [];
  private readonly changes = new ChangeWatch();
  private printedCharacters = 0;
  private observer: RecalledObserver | undefined;
  /** The frame whose output the observer heard last. */
  private heard: { frame: number; facts?: FrameFacts } = { frame: -1 };

  constructor(
    game: Game,
    private readonly card: CardOverlay,
  ) {
    this.game = { ...game, start: (options) => this.start(game, options) };
  }

  /** The observer of this machine, as of the frame that it is on. */
  observe(machine: Machine): Observer {
    this.observer ??= new RecalledObserver(this.game, { machine, card: this.card });
    const { observer, facts } = this;
    const now = facts[machine.frame];
    observer.follow(machine, this.card);
    Object.assign(observer, { $frameMs: now?.durationMs ?? 0, $still: now?.still ?? 0, sound: now?.sound ?? false });
    if (this.heard.frame > machine.frame || facts[this.heard.frame] !== this.heard.facts) {
      observer.output.clear();
      this.heard = { frame: -1 };
    }
    for (const unheard of facts.slice(this.heard.frame + 1, machine.frame + 1))
      observer.output.add(unheard?.printed ?? "");
    this.heard = { frame: machine.frame, facts: now };
    return observer;
  }

  private start(game: Game, options: MachineOptions = {}): Machine {
    let printed = "";
    const onPrint = (text: string): void => {
      if (this.printedCharacters + printed.length < MAX_PRINTED_CHARACTERS) printed += text;
      options.onPrint?.(text);
    };
    const machine = game.start({ ...options, onPrint });
    this.facts[0] ??= { buttons: 0, durationMs: 0, still: 0, sound: false, printed };
    const [step, takeSound] = [machine.step.bind(machine), machine.takeSound.bind(machine)];
    let samples: Int16Array | undefined;
    machine.takeSound = () => {
      const taken = samples ?? takeSound();
      samples = undefined;
      return taken;
    };
    machine.step = (buttons) => {
      const { facts, changes } = this;
      const frame = machine.frame + 1;
      printed = "";
      samples = undefined;
      if (facts[frame]?.buttons === buttons) return step(buttons);
      // Other buttons than last time start another future.
      if (facts[frame]) for (const gone of facts.splice(frame)) this.printedCharacters -= gone?.printed.length ?? 0;
      changes.hasChanged(machine);
      const durationMs = step(buttons);
      samples = takeSound();
      const still = changes.hasChanged(machine) || frame === 1 ? 0 : (facts[frame - 1]?.still ?? 0) + 1;
      facts[frame] = { buttons, durationMs, still, sound: isAudible(samples), printed };
      this.printedCharacters += printed.length;
      return durationMs;
    };
    return machine;
  }
}
