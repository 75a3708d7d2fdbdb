import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../board/errors.ts";
import type { ServedGame } from "../../formats/dev-protocol.ts";
import { packServedBundle } from "../../formats/served-bundle.ts";
import { displayPath, isInside } from "../files/paths.ts";
import { type GameLocation, gameReference } from "../loading/locate-game.ts";
import { hashOf, placesOf } from "../saves/game-places.ts";
import type { Compiler } from "../watching/compiler.ts";
import { evidentSources, loadWithSources } from "../watching/game-sources.ts";
import { type Source, SourceStamps } from "../watching/source-stamps.ts";
import { SourceWatcher } from "../watching/source-watcher.ts";
import { Refusal } from "./refusal.ts";

export type Build = { packed: Uint8Array } | { error: string };

/** A game on disk, built when first asked for and again whenever one of its files is saved. */
export class WatchedGame {
  readonly description: ServedGame;
  /** Where tests that are recorded on it go. */
  readonly testFolder: string;
  private readonly watcher = new SourceWatcher(() => void this.latest());
  /** Of the last build, once it has ended. */
  private stamps: SourceStamps | undefined;
  private build: Promise<Build> | undefined;
  private isClosed = false;

  constructor(
    private readonly location: GameLocation,
    projectFolder: string,
    private readonly onChange: (game: WatchedGame, build: Build) => void,
    private readonly compiler?: Compiler,
  ) {
    const { kind, name, path, bundled } = location;
    const beside = !bundled && (kind === "cart" || isInside(dirname(path), projectFolder));
    this.testFolder = beside ? dirname(path) : projectFolder;
    this.description = {
      id: bundled ? name : "own",
      name,
      bundled,
      saveKey: bundled ? name : `${name}-${hashOf(path)}`,
      places: placesOf(location),
      scenarioGame: gameReference(location, this.testFolder),
    };
  }

  /** The game as it is on disk now, whether or not a watch has noticed. */
  latest(): Promise<Build> {
    const { stamps } = this;
    const isStale = stamps && (stamps.hasChanged || this.compiler?.isStale);
    if (this.build && !isStale) return this.build;
    // One build at a time: what is saved during it shows in its stamps.
    this.stamps = undefined;
    this.build = this.load(stamps?.sources ?? evidentSources(this.location));
    if (stamps) void this.build.then((build) => this.onChange(this, build));
    return this.build;
  }

  /** Refuses a test that could not pass, since `gbmeta test` would not get the game that was played. */
  async checkTestable(): Promise<void> {
    const { name, bundled, scenarioGame } = this.description;
    if ("error" in (await this.latest())) {
      throw new Refusal(409, `${name} does not build now, so a test of it cannot pass. Mend it, then save the test.`);
    }
    if (bundled && existsSync(join(this.testFolder, scenarioGame))) {
      const own = displayPath(join(this.testFolder, scenarioGame));
      throw new Refusal(409, `This is the bundled ${name}, but a test here would run your ${own}. Play that instead.`);
    }
  }

  close(): void {
    this.isClosed = true;
    this.watcher.close();
    this.compiler?.close();
  }

  private async load(lastSources: Source[]): Promise<Build> {
    const compilerError = await this.compiler?.build();
    const stamps = new SourceStamps(lastSources);
    const sources = new Set<Source>();
    try {
      if (compilerError) return { error: compilerError };
      return { packed: packServedBundle(await loadWithSources(this.location, sources)) };
    } catch (error) {
      return { error: messageOf(error) };
    } finally {
      stamps.settle(sources);
      this.stamps = stamps;
      if (!this.isClosed) this.watcher.watch([...stamps.sources, ...(this.compiler?.sources ?? [])]);
    }
  }
}
