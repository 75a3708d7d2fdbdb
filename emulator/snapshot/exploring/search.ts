// Plays a game unaided. Part of the frames go to whole games, since some things come only with time, and the rest to
// going back to the frontier's places: first to try each button there, and then to play on in one style or another.
//
// The search runs no game itself. It plans an `Outing`: the approach to a place, and the inputs to try there. A `Scout` on
// some thread plays it, and sends back what its `Guide` saw. Each try becomes a `Trail`, on which the `Frontier` marks the
// places worth going back to, its leads. A drill is a fixed set of tries, such as one press of each button.
//
// Several outings are under way at once, and their results are taken in the order in which they were planned.
// So what is planned never depends on which thread was quicker, or on how many there are.
import { Random } from "../../../core/random.ts";
import { SCREEN_WIDTH } from "../../../core/screen.ts";
import type { ButtonMask } from "../../board/buttons.ts";
import { type Fault, framesLostTo } from "./fault.ts";
import { Frontier, type Reason, type ValueLead } from "./frontier.ts";
import type { Outing, PlayOuting, TryResult } from "./outing.ts";
import { chooseEach, holdEach, keepOn, pick, playInStyle, sweepTowards, tapEach, waysOn } from "./play-styles.ts";
import { freshGame, hasFailed, inputsTo, type Lead, lastSave, type Place, SaveStore, type Trail } from "./trail.ts";

type Purpose = Reason | "game";

/** Of the frames. The purpose that is furthest behind its share goes next. */
const SHARES: Record<Purpose, number> = { game: 0.13, code: 0.13, record: 0.055, counter: 0.035, prospect: 0.65 };
const BURST_FRAMES = [60, 120, 200, 300];
/** From a prospect, play is soon judged again. */
const STEP_FRAMES = [32, 48, 64];
/** How often play goes on in the style that led to a place. */
const SAME_STYLE_SHARE = 0.5;
/** In a game with many places, drills would take every frame from play, which finds more. */
const DRILL_SHARE = 0.2;
/** A shorter search has no frames to spare for holding each button at the start. */
const MIN_FRAMES_FOR_POWER_ON = 1000;
/** Enough to cross the screen. */
const SWEEP_FRAMES = 2 * SCREEN_WIDTH;
/** A little past what a byte holds. */
const OVERFLOW = 260;
/** With no saves, a place this far from the start is half as appealing. */
const NEAR_FRAMES = 50;
/** With no saves, each try of a drill needs the whole way there. */
const MAX_DRILL_FRAMES = 2000;
/** A whole game is played in stretches, each in one style. */
const STRETCH_FRAMES = 150;
const NEW_STYLE_SHARE = 0.7;
/** A whole game ends after this many frames with nothing worth going back to. */
const STALE_FRAMES = 600;
/** What a failure costs. Without it, a game that always fails at once would be started for every frame of the search. */
const FAILURE_FRAMES = 100;
/** About 80 KB each. */
const MAX_SAVES = 2000;
/**
 * The share of the frames that may be under way. More keeps more cores busy, but each outing is planned on older news.
 * Games that are played in full need none.
 */
const UNDER_WAY_SHARE = 1 / 50;
const UNDER_WAY_SHARE_IN_FULL = 1 / 8;
const MIN_OUTINGS_UNDER_WAY = 3;
const MAX_OUTINGS_UNDER_WAY = 256;

export interface SearchSettings {
  /** How many frames to play in all, those that lead back to a place included. */
  frames: number;
  /** No game goes on for longer than this. */
  longestGame: number;
  seed: number;
  /** The seed of each new game, by its number. */
  seedOfGame(game: number): number;
  buttons: ButtonMask;
  /** Whether the game has checkpoints. If not, the way to a place is played again, after an opening of so many frames. */
  hasSaves: boolean;
  openingFrames: number;
  /** In place of games that last while they bring news: this many, each to its full length, on half the frames. */
  fullGames?: number;
  /** Ends the search at the first crash or hang, and ignores the memory checks. */
  endsAtFirstFailure?: boolean;
  onProgress?(search: Search): void;
}

/** A fault, and how to get to it. */
export interface Sighting {
  fault: Fault;
  seed: number;
  inputs: Uint8Array;
}

/** A whole game that is being played. */
interface Walk {
  tip: Place;
  lastNewsFrame: number;
}

interface Planned {
  place: Place;
  outing: Outing;
  style?: number;
  walk?: Walk;
}

export class Search {
  readonly frontier: Frontier;
  readonly sightings = new Map<string, Sighting>();
  /** The frames of the outings that have come back. */
  played = 0;
  private planned = 0;
  private games = 0;
  private readonly spent: Record<Purpose, number> = { game: 0, code: 0, record: 0, counter: 0, prospect: 0 };
  private drilledAtCode = 0;
  private readonly walks: Walk[] = [];
  private readonly saves = new SaveStore(MAX_SAVES);
  private readonly random: Random;

  constructor(
    private readonly play: PlayOuting,
    private readonly settings: SearchSettings,
  ) {
    this.frontier = new Frontier(settings.hasSaves);
    // A cart's own generator starts from the same seed, and must not draw the same numbers.
    this.random = new Random(~settings.seed);
  }

  async run(): Promise<void> {
    const underWay: [Planned, Promise<TryResult[]>][] = [];
    try {
      while (!this.isDecided) {
        while (this.hasRoomBeside(underWay.length)) {
          const planned = this.plan();
          const results = this.play(planned.outing);
          // It is awaited in its turn, and must not count as unhandled until then.
          results.catch(() => {});
          underWay.push([planned, results]);
        }
        const [planned, results] = underWay.shift() ?? [];
        if (!planned || !results) return;
        this.learn(planned, await results);
        this.settings.onProgress?.(this);
      }
    } finally {
      await Promise.allSettled(underWay.map(([, results]) => results));
    }
  }

  private hasRoomBeside(outings: number): boolean {
    const { frames, fullGames } = this.settings;
    const { planned, played } = this;
    if (planned >= frames || outings >= MAX_OUTINGS_UNDER_WAY) return false;
    // With little known yet, many outings at once would only repeat each other.
    const room = fullGames ? frames * UNDER_WAY_SHARE_IN_FULL : Math.min(frames * UNDER_WAY_SHARE, played / 4);
    return outings < MIN_OUTINGS_UNDER_WAY || planned - played < room;
  }

  /** A game that fails before any input leaves nothing to search. */
  private get isDecided(): boolean {
    return [...this.sightings.values()].some(({ fault }) => this.settings.endsAtFirstFailure || fault.frame < 1);
  }

  /** The first whose turn it is, of the purposes that have somewhere to go. */
  private plan(): Planned {
    const { spent } = this;
    const { fullGames = 0, longestGame, frames } = this.settings;
    if (this.planned === 0 && !fullGames && frames >= MIN_FRAMES_FOR_POWER_ON)
      return this.spend("code", this.planPowerOn());
    // Games in full wait until they need their half of the frames that are left.
    const owed = fullGames * longestGame - spent.game;
    const isGameDue = owed > 0 && 2 * owed + longestGame >= frames - this.planned;
    const purposes = (Object.keys(SHARES) as Purpose[]).sort((a, b) => spent[a] / SHARES[a] - spent[b] / SHARES[b]);
    for (const purpose of isGameDue ? [] : purposes) {
      if (purpose === "game" && !fullGames) break;
      const visit = purpose !== "game" && this.planVisit(purpose);
      if (visit) return this.spend(purpose, visit);
    }
    return this.spend("game", this.planGame());
  }

  private spend(purpose: Purpose, planned: Planned): Planned {
    const frames = this.framesOf(planned.outing);
    this.spent[purpose] += frames;
    this.planned += frames;
    return planned;
  }

  /** A button that is down as a game starts may mute it, or wipe its save. */
  private planPowerOn(): Planned {
    const place = freshGame(this.settings.seedOfGame(0));
    return { place, outing: { ...this.outingTo(place), tries: holdEach(this.settings.buttons) } };
  }

  private planVisit(reason: Reason): Planned | undefined {
    const { random, settings } = this;
    const { hasSaves, longestGame, buttons } = settings;
    const left = settings.frames - this.planned;
    const appeal = ({ frame }: Place): number =>
      frame >= longestGame ? 0 : hasSaves ? 1 : frame < left ? 1 / (1 + frame / NEAR_FRAMES) : 0;
    const place = this.frontier.visit(reason, random, appeal);
    const outing = place && this.outingTo(place);
    if (!outing || outing.approach.length >= left) return undefined;
    const room = Math.min(longestGame - place.frame, left - outing.approach.length);
    const drill = { ...outing, tries: this.drillAt(place, reason).map((inputs) => inputs.slice(0, room)) };
    const drillFrames = this.framesOf(drill);
    if (drill.tries.length > 0 && drillFrames <= Math.min(left, MAX_DRILL_FRAMES)) {
      place.drills++;
      if (reason === "code") this.drilledAtCode += drillFrames;
      return { place, outing: drill };
    }
    const style = (random.fraction() < SAME_STYLE_SHARE ? place.trail.style : undefined) ?? random.uint32();
    // The longer the way there, the more it pays to stay.
    const wanted =
      pick(random, reason === "prospect" ? STEP_FRAMES : BURST_FRAMES) +
      (hasSaves ? 0 : (place.frame + settings.openingFrames) >> 1);
    return {
      place,
      style,
      outing: { ...outing, tries: [playInStyle(style, random, Math.min(wanted, room), buttons)] },
    };
  }

  /** The next of the things to try at a place, one after another, before any random play. */
  private drillAt(place: Lead | ValueLead, reason: Reason): Uint8Array[] {
    const { buttons, frames } = this.settings;
    const { drills } = place;
    if (reason === "prospect") return [];
    if (reason === "counter" && "value" in place) {
      // More of the same may run it over.
      return drills === 0 ? [keepOn(inputsTo(place), 2 * (OVERFLOW - place.value))] : [];
    }
    if (reason === "record") return [tapEach(buttons), [keepOn(inputsTo(place), BURST_FRAMES[0])]][drills] ?? [];
    const isSmallGame = this.frontier.codePlaces * 4 * SWEEP_FRAMES < frames;
    if (!isSmallGame && this.drilledAtCode > DRILL_SHARE * this.spent.code) return [];
    const sweeps = (isSmallGame ? waysOn(inputsTo(place)) : []).map((way) => [sweepTowards(way, SWEEP_FRAMES)]);
    return [tapEach(buttons), ...sweeps, chooseEach()][drills] ?? [];
  }

  private planGame(): Planned {
    const { random, settings } = this;
    const { hasSaves, longestGame, fullGames, buttons } = settings;
    const left = settings.frames - this.planned;
    const waiting = this.walks.shift();
    const walk =
      waiting && this.outingTo(waiting.tip).approach.length < left
        ? waiting
        : { tip: freshGame(settings.seedOfGame(this.games++)), lastNewsFrame: 0 };
    const outing = this.outingTo(walk.tip);
    const wanted = fullGames ? longestGame : hasSaves ? 2 * STRETCH_FRAMES : this.chooseGameLength();
    const inputs = new Uint8Array(Math.min(wanted, longestGame - walk.tip.frame, left - outing.approach.length));
    let { style = random.uint32() } = walk.tip.trail;
    for (let start = 0; start < inputs.length; start += STRETCH_FRAMES) {
      if (random.fraction() < NEW_STYLE_SHARE) style = random.uint32();
      inputs.set(playInStyle(style, random, Math.min(STRETCH_FRAMES, inputs.length - start), buttons), start);
    }
    const goesOn = hasSaves && !fullGames;
    return { place: walk.tip, style, walk: goesOn ? walk : undefined, outing: { ...outing, tries: [inputs] } };
  }

  /** With no saves a game is played in one go. The first are short, so that there is soon somewhere to go back to. */
  private chooseGameLength(): number {
    return Math.min(STRETCH_FRAMES << this.random.below(6), STRETCH_FRAMES + (this.played >> 2));
  }

  private outingTo(place: Place): Outing {
    const save = this.saves.use(place);
    return { seed: place.trail.seed, save, approach: inputsTo(place).slice(save?.frame ?? 0), tries: [] };
  }

  private framesOf({ approach, tries }: Outing): number {
    const approaches = this.settings.hasSaves ? 1 : tries.length;
    return tries.reduce((sum, inputs) => sum + inputs.length, approaches * approach.length);
  }

  private learn({ place, outing, style, walk }: Planned, results: TryResult[]): void {
    this.played += this.framesOf(outing);
    for (const [index, { end, news, saves, faults }] of results.entries()) {
      const trail: Trail = { seed: outing.seed, from: place, inputs: outing.tries[index], style, end, saves: [] };
      const kept: Place[] = this.frontier.learn(trail, news, this.played);
      if (walk) kept.push(...this.walkOn(walk, trail, kept.length > 0));
      if (saves[0]?.frame === place.frame) this.saves.add(place.trail, saves[0]);
      for (const { frame } of kept) {
        const save = lastSave(saves, frame);
        if (save && save.frame > place.frame) this.saves.add(trail, save);
      }
      for (const fault of faults) this.noteFault(fault, trail);
      // A try that has failed gives back most of the frames that it did not play.
      const unplayed = Math.max(place.frame + trail.inputs.length - end - FAILURE_FRAMES, 0);
      const correction = framesLostTo(faults, this.settings.frames) - (this.settings.fullGames ? 0 : unplayed);
      this.played += correction;
      this.planned += correction;
    }
  }

  /** Gives the place that the game will go on from, if it does. */
  private walkOn(walk: Walk, trail: Trail, hadNews: boolean): Place[] {
    const { end } = trail;
    const lastNewsFrame = hadNews ? end : walk.lastNewsFrame;
    const isStale = end - lastNewsFrame >= STALE_FRAMES;
    if (hasFailed(trail) || isStale || end >= this.settings.longestGame) return [];
    const tip = { trail, frame: end };
    this.walks.push({ tip, lastNewsFrame });
    return [tip];
  }

  private noteFault(fault: Fault, trail: Trail): void {
    if (fault.kind === "check" && this.settings.endsAtFirstFailure) return;
    const known = this.sightings.get(fault.key);
    // A check falls silent on a thread that has often made it, so only its first finding is the same at any `--jobs`.
    if (known && (fault.kind === "check" || known.fault.frame <= fault.frame)) return;
    const inputs = inputsTo({ trail, frame: Math.max(fault.frame, 0) });
    this.sightings.set(fault.key, { fault, seed: trail.seed, inputs });
  }
}
