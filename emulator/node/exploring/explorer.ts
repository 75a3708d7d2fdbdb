import { availableParallelism } from "node:os";
import { serialize } from "node:v8";
import { buttonMask } from "../../board/buttons.ts";
import { GameFailure, InputError } from "../../board/errors.ts";
import type { SetUpChoices } from "../../board/machine.ts";
import { quote } from "../../board/wording.ts";
import { faultOf } from "../../snapshot/exploring/fault.ts";
import type { Outing, TryResult } from "../../snapshot/exploring/outing.ts";
import { routeKeys } from "../../snapshot/exploring/route.ts";
import { Search, type SearchSettings, type Sighting } from "../../snapshot/exploring/search.ts";
import { type Shrunk, shrinkSighting } from "../../snapshot/exploring/shrink-sighting.ts";
import { planScenario } from "../../snapshot/plans/plan.ts";
import type { Scenario } from "../../snapshot/scenario.ts";
import { pathFrom } from "../files/paths.ts";
import { gameLabel, gameReference } from "../loading/locate-game.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import type { ExploreJob, ExploreResult, Replay, Replayed, Subject } from "./explore.worker.ts";
import type { InstrumentedCart } from "./instrument-cart.ts";
import { findStartingPoint, needsPictures, type StartingPoint } from "./starting-point.ts";

/** While a hang is shrunk, a cart's frame this slow is taken for it. The result is checked against the real limit. */
const QUICK_HANG_MS = 1000;

/** A suite must be quick, so it cannot keep what only a very long game reaches. A longer search goes deeper anyway. */
const MIN_LONGEST_GAME = 4000;
const LONGEST_GAME_SHARE = 1 / 80;

export interface ExplorerOptions extends SetUpChoices {
  seed?: number;
  sd?: string;
  jobs?: number;
  always?: string[];
  /** Whether to press Home too. */
  home?: boolean;
}

type SearchWishes = Pick<SearchSettings, "frames" | "fullGames" | "endsAtFirstFailure" | "onProgress"> & {
  longestGame?: number;
};

/** A scenario that does not yet know which folder it will lie in. */
export type Draft = Omit<Scenario, "game" | "sd">;

export interface Finding extends Shrunk {
  /** What `gbmeta test` will say of the scenario. */
  message: string;
  draft: Draft;
}

/** A game on a pool of threads, to be searched and replayed. Close it afterwards. */
export class Explorer {
  readonly rules: string[];
  private readonly pool: SupervisedPool<ExploreJob, ExploreResult, number>;
  private readonly subject: SharedArrayBuffer;

  private constructor(
    readonly start: StartingPoint,
    readonly instrumented: InstrumentedCart | undefined,
    private readonly options: ExplorerOptions,
  ) {
    const { bundle, card, firstCard, choices, opening } = start;
    this.rules = [...new Set([...start.rules, ...(options.always ?? [])])];
    const terrain = { card, choices, opening: Uint8Array.from(opening.inputs), rules: this.rules };
    const bytes = serialize({ bundle, instrumented, terrain, firstCard } satisfies Subject);
    this.subject = new SharedArrayBuffer(bytes.length);
    new Uint8Array(this.subject).set(bytes);
    this.pool = new SupervisedPool("explore", options.jobs ?? availableParallelism());
  }

  /** `target` is a game, or a scenario to start from the end of. */
  static async open(target: string, options: ExplorerOptions): Promise<Explorer> {
    const pictured = options.always?.find(needsPictures);
    if (pictured) throw new InputError(`--always ${quote(pictured)} cannot use shows(): there is no snapshot yet.`);
    const start = await findStartingPoint(target, options);
    const { bundle } = start;
    const instrumented =
      bundle.kind === "cart" ? (await import("./instrument-cart.ts")).instrumentCart(bundle.code) : undefined;
    return new Explorer(start, instrumented, options);
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  async search(settings: SearchWishes): Promise<Search> {
    const { start } = this;
    const { seed = 0, home } = this.options;
    const search = new Search((outing) => this.play(outing), {
      longestGame: Math.max(MIN_LONGEST_GAME, Math.floor(settings.frames * LONGEST_GAME_SHARE)),
      ...settings,
      seed,
      seedOfGame: (game) => start.seed ?? (seed + (game % (settings.fullGames ?? Infinity))) >>> 0,
      buttons: home ? 0xff : 0xff & ~buttonMask("home"),
      hasSaves: start.bundle.kind === "firmware",
      openingFrames: start.opening.inputs.length,
    });
    await search.run();
    return search;
  }

  /** Shrinks a sighting within so many frames. Gives nothing if it does not happen to the game as a test plays it. */
  async pinDown(sighting: Sighting, frames: number): Promise<Finding | undefined> {
    const limitMs = sighting.fault.kind === "hang" ? QUICK_HANG_MS : undefined;
    const shrunk = await shrinkSighting(sighting, (outing) => this.play(outing, limitMs), frames);
    return (await this.confirm(shrunk)) ?? (await this.confirm({ ...sighting, isShrunk: false }));
  }

  /** The scenario that plays the opening and then these inputs. Its snapshots are at frames of the game's own count. */
  draft(seed: number, inputs: Uint8Array, snapshots: readonly number[]): Draft {
    const { opening, masks, choices } = this.start;
    return {
      seed,
      folder: choices.folder,
      usb: choices.usb,
      masks,
      ...routeKeys({ ...opening, inputs: [...opening.inputs, ...inputs] }, snapshots),
    };
  }

  scenarioIn(folder: string, draft: Draft): Scenario {
    const { location, sd } = this.start;
    return { ...draft, game: gameReference(location, folder), sd: sd && pathFrom(folder, sd) };
  }

  /** A cart that hangs gives a crash, like a compiled game. */
  async replay(draft: Draft, wishes: Omit<Replay, "plan" | "seed"> = {}): Promise<Replayed> {
    const replay = { ...wishes, plan: planScenario({ ...draft, game: "" }), seed: draft.seed };
    try {
      return (await this.pool.run(
        { subject: this.subject, replay },
        { name: gameLabel(this.start.location) },
      )) as Replayed;
    } catch (error) {
      if (!(error instanceof GameFailure)) throw error;
      return { snapshots: [], printed: "", code: [], crash: error };
    }
  }

  private async confirm(shrunk: Shrunk): Promise<Finding | undefined> {
    const { seed, inputs, fault } = shrunk;
    const draft = this.draft(seed, inputs, [Math.max(this.start.opening.inputs.length + fault.frame, 1)]);
    if (fault.kind === "rule") draft.always = [fault.key];
    if (fault.kind === "check") draft.strict = true;
    const { crash, broken } = await this.replay(draft);
    const message = fault.kind === "crash" || fault.kind === "hang" ? crash?.message : broken && fault.message;
    return message ? { ...shrunk, message, draft } : undefined;
  }

  private async play(outing: Outing, frameTimeLimitMs?: number): Promise<TryResult[]> {
    let lastTry = 0;
    const onNote = (index: number): void => {
      lastTry = index;
    };
    const name = gameLabel(this.start.location);
    try {
      return (await this.pool.run(
        { subject: this.subject, outing },
        { name, onNote, frameTimeLimitMs },
      )) as TryResult[];
    } catch (error) {
      if (!(error instanceof GameFailure)) throw error;
      // The thread has been stopped, and all that it had to tell is lost.
      const fault = faultOf(error.message, error.frame - this.start.opening.inputs.length);
      const end = (outing.save?.frame ?? 0) + outing.approach.length;
      return outing.tries.map((_, index) => ({ end, news: [], saves: [], faults: index === lastTry ? [fault] : [] }));
    }
  }
}
