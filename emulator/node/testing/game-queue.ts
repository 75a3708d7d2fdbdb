import type { GameBundle } from "../../board/game-bundle.ts";
import type { GameLocation } from "../loading/locate-game.ts";
import { loadWithSources } from "../watching/game-sources.ts";

/** The work that waits on one game, which is loaded once, when its turn comes. */
export class GameGroup<Work> {
  readonly waiting: Work[] = [];
  /** The files that the game was built from, or that kept it from building. */
  readonly sources = new Set<string>();
  threads = 0;
  private bundle: Promise<GameBundle> | undefined;

  constructor(
    readonly id: number,
    private readonly location: GameLocation,
  ) {}

  load(): Promise<GameBundle> {
    this.bundle ??= loadWithSources(this.location, this.sources);
    return this.bundle;
  }
}

/** Hands out work a game at a time, since a thread runs a game several times faster once it has compiled it. */
export class GameQueue<Work> {
  private readonly groups = new Map<string, GameGroup<Work>>();

  add(game: GameLocation, work: Work): void {
    const key = game.bundled ? game.name : game.path;
    const group = this.groups.get(key) ?? new GameGroup<Work>(this.groups.size, game);
    this.groups.set(key, group);
    group.waiting.push(work);
  }

  /** One thread's share. It stays with a game until that has no work left, then joins the one that needs it most. */
  *take(): Generator<[Work, GameGroup<Work>]> {
    for (let group = this.neediest(); group; group = this.neediest()) {
      group.threads++;
      for (let work = group.waiting.shift(); work; work = group.waiting.shift()) yield [work, group];
    }
  }

  private neediest(): GameGroup<Work> | undefined {
    let best: GameGroup<Work> | undefined;
    for (const [key, group] of this.groups) {
      const { threads, waiting } = group;
      if (waiting.length === 0) this.groups.delete(key);
      else if (!best || (threads - best.threads || best.waiting.length - waiting.length) < 0) best = group;
    }
    return best;
  }
}
