import type { CardOverlay } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import type { Game, Machine, MachineOptions } from "../../board/machine.ts";
import type { SaveBlocks } from "../../cart/save/save-file.ts";
import { symbolsOf } from "../../firmware/debug/symbols.ts";
import { CartNames, type ProxyTest } from "../expressions/cart-names.ts";
import { CompiledNames } from "../expressions/compiled-names.ts";
import type { GameView } from "../expressions/expression.ts";
import { type Names, NO_SYMBOLS } from "../expressions/names.ts";
import type { Value } from "../expressions/values.ts";
import type { Region } from "../scenario.ts";
import { isAudible } from "./audible.ts";
import { PrintedText } from "./printed-text.ts";
import { readSaveBlocks, SavedBlob } from "./saved-blocks.ts";
import { ChangeWatch, KnownPicture, readPixel } from "./screen-watch.ts";

export interface ObserverOptions extends Pick<MachineOptions, "compareBytes"> {
  isProxy?: ProxyTest;
  /** Whether to count `$still`, which takes a look at every frame. */
  still?: boolean;
  /** Whether to listen for `$sound`, even if the host wants no samples. */
  sound?: boolean;
  /** What `shows` compares with, by name, outside `masks`. */
  pictures?: ReadonlyMap<string, Uint16Array>;
  masks?: readonly Region[];
}

/** Follows a game from frame to frame, and from one start to the next, for the expressions that are asked of it. */
export class Observer implements GameView {
  readonly names: Names;
  readonly output = new PrintedText();
  $frameMs = 0;
  $still = 0;
  /** The last frame's sound, if the machine keeps any. Silence may be left out, unless the host asked for sound. */
  samples: Int16Array | undefined;
  private readonly pictures = new Map<string, KnownPicture>();
  private readonly changes: ChangeWatch | undefined;
  private saves: { revision: number; blocks: SaveBlocks } | undefined;

  /** `card` is what lay over the game's files when `machine` started. */
  constructor(
    private readonly game: Game,
    private current: { machine: Machine; card?: CardOverlay },
    private readonly options: ObserverOptions = {},
  ) {
    this.names = namesOf(game, () => this.machine, options.isProxy);
    this.changes = options.still ? new ChangeWatch(options.compareBytes) : undefined;
    for (const [name, screen] of options.pictures ?? []) this.learnPicture(name, screen);
  }

  get machine(): Machine {
    return this.current.machine;
  }

  get $frame(): number {
    return this.machine.frame;
  }

  get $sound(): boolean {
    return this.samples !== undefined && isAudible(this.samples);
  }

  get savedBlocks(): SaveBlocks {
    const { machine, card = new Map() } = this.current;
    if (this.saves?.revision !== machine.cardRevision) {
      const blocks = readSaveBlocks(this.game, card, machine.readCardChanges());
      this.saves = { revision: machine.cardRevision, blocks };
    }
    return this.saves.blocks;
  }

  /** Turns to another machine of the same game. */
  follow(machine: Machine, card?: CardOverlay): void {
    this.current = { machine, card };
    this.$frameMs = this.$still = 0;
    this.saves = this.samples = undefined;
  }

  noteFrame(durationMs: number, samples?: Int16Array): void {
    const { machine, changes } = this;
    this.$frameMs = durationMs;
    this.samples = samples;
    if (changes) this.$still = changes.hasChanged(machine) || machine.frame === 1 ? 0 : this.$still + 1;
  }

  learnPicture(name: string, screen: Uint16Array): void {
    this.pictures.set(name, new KnownPicture(screen, this.options.masks));
  }

  pixel(x: number, y: number): number {
    return readPixel(this.machine, x, y);
  }

  /** A block that was never set is 0, as it is to the game. */
  saved(block: number): Value {
    const value = this.savedBlocks.get(block) ?? 0;
    return typeof value === "number" ? value : new SavedBlob(value);
  }

  shows(name: string): () => boolean {
    return () => {
      const picture = this.pictures.get(name);
      if (picture) return picture.isShownBy(this.machine);
      const quoted = JSON.stringify(name);
      throw new InputError(
        `shows(${quoted}) has no picture. It needs a scenario with an earlier step { "snapshot": ${quoted} }, or ` +
          `with ${name}.png among its baselines.`,
      );
    };
  }

  printed(text: string): () => boolean {
    return this.output.lookFor(text);
  }
}

function namesOf({ firmware: bundle }: Game, machine: () => Machine, isProxy?: ProxyTest): Names {
  if (!bundle) return new CartNames(machine, isProxy);
  const symbols = symbolsOf(bundle);
  if (symbols) return new CompiledNames(symbols, machine);
  return { ...NO_SYMBOLS, hint: bundle.symbolsWarning ?? NO_SYMBOLS.hint };
}
