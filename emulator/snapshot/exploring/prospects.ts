// The ends of trails that were bringing new pictures or new code. The search plays on a little from one of the best, and
// where that ends is judged in turn. So it pushes on while a game has something to show, and backs out of a pause screen,
// a wall or a death that it has met before.
import type { News } from "./outing.ts";
import { Scenery } from "./scenery.ts";
import { hasFailed, type Lead, type Place, type Trail } from "./trail.ts";

/** News counts for half once it is this many frames before the end. */
const FADE_FRAMES = 30;
/** So many new instructions count like a picture that is worth 1. */
const UNIT_INSTRUCTIONS = 10;
/** The share of its novelty that a prospect hands on. It carries play through a fade or a dialogue that it has seen. */
const HANDED_ON = 0.4;
/** With less, the frames are better spent elsewhere. */
const MIN_NOVELTY = 0.002;
/** A shorter trail is a drill's single press. */
const MIN_TRAIL_FRAMES = 9;
/** What is left of a prospect's novelty after each visit. */
const LEFT_BY_VISIT = 0.7;
/** Everything is new at first, so novelty also halves with each so many frames of the search. */
const HALF_LIFE_FRAMES = 3000;
/** Twice the novelty is chosen `2 ** GREED` times as often. A few good prospects must win against hundreds of poor ones. */
const GREED = 8;
const MAX_PROSPECTS = 1000;

export interface Prospect extends Lead {
  readonly novelty: number;
  /** How many frames the search had played when it came here. */
  readonly effort: number;
}

export class Prospects {
  all: Prospect[] = [];
  private readonly scenery = new Scenery();
  private effort = 0;

  /** Takes in a trail, and the places on it where code first ran. Gives its end, if that is a prospect. */
  learn(
    trail: Trail,
    news: readonly News[],
    finds: readonly (Place & { instructions: number })[],
    effort: number,
  ): Prospect[] {
    this.effort = effort;
    const { from, end, inputs } = trail;
    const fade = (frame: number): number => 0.5 ** ((end - frame) / FADE_FRAMES);
    let [worth, code] = [0, 0];
    for (const { frame, picture } of news) if (picture) worth += fade(frame) * this.scenery.see(picture);
    for (const { frame, instructions } of finds) code += fade(frame) * instructions;
    const handedOn = HANDED_ON * (this.all.find((prospect) => prospect === from)?.novelty ?? 0);
    const novelty = handedOn + Math.log1p(worth) + Math.log1p(code / UNIT_INSTRUCTIONS);
    if (hasFailed(trail) || inputs.length < MIN_TRAIL_FRAMES || novelty < MIN_NOVELTY) return [];
    if (this.all.length >= MAX_PROSPECTS) {
      this.all = this.all.sort((a, b) => this.promiseOf(b) - this.promiseOf(a)).slice(0, MAX_PROSPECTS / 2);
    }
    const prospect = { trail, frame: end, visits: 0, drills: 0, novelty, effort };
    this.all.push(prospect);
    return [prospect];
  }

  promiseOf({ novelty, visits, effort }: Prospect): number {
    return (novelty * LEFT_BY_VISIT ** visits * 0.5 ** ((this.effort - effort) / HALF_LIFE_FRAMES)) ** GREED;
  }
}
