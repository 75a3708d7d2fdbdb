import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { messageOf } from "../../board/errors.ts";
import type { ServedGame } from "../../formats/dev-protocol.ts";
import { packServedBundle } from "../../formats/served-bundle.ts";
import { isInside } from "../files/paths.ts";
import { SourceWatcher } from "../files/source-watcher.ts";
import { bundleCart, CartBuildError } from "../loading/bundle-cart.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { type GameLocation, gameReference } from "../loading/locate-game.ts";

export type Build = { packed: Uint8Array } | { error: string };

/** A game on disk, built when first asked for and again whenever one of its files is saved. */
export class WatchedGame {
  readonly description: ServedGame;
  /** Where tests that are recorded on it go. */
  readonly testFolder: string;
  private readonly watcher = new SourceWatcher(() => void this.rebuild());
  private sources: string[];
  private build: Promise<Build> | undefined;

  constructor(
    private readonly location: GameLocation,
    projectFolder: string,
    private readonly onChange: (game: WatchedGame, build: Build) => void,
  ) {
    const { kind, name, path, bundled } = location;
    const beside = !bundled && (kind === "cart" || isInside(dirname(path), projectFolder));
    this.testFolder = beside ? dirname(path) : projectFolder;
    this.sources = [path];
    this.description = {
      id: bundled ? name : "own",
      name,
      bundled,
      saveKey: bundled ? name : `${name}-${createHash("sha256").update(path).digest("hex").slice(0, 12)}`,
      scenarioGame: gameReference(location, this.testFolder),
    };
  }

  latest(): Promise<Build> {
    this.build ??= this.load();
    return this.build;
  }

  close(): void {
    this.watcher.close();
  }

  private async rebuild(): Promise<void> {
    // One build at a time, so that the last save is the one that stays.
    const build = Promise.resolve(this.build).then(() => this.load());
    this.build = build;
    const result = await build;
    if (this.build === build) this.onChange(this, result);
  }

  private async load(): Promise<Build> {
    const { location } = this;
    try {
      const { bundle, sources } =
        location.kind === "cart"
          ? await bundleCart(location)
          : { bundle: await loadBundle(location), sources: this.sources };
      this.sources = sources;
      this.watcher.watch(sources);
      return { packed: packServedBundle(bundle) };
    } catch (error) {
      // The cure may be a file that does not exist yet, so its likely folders are watched whole.
      const sources = [...this.sources, ...(error instanceof CartBuildError ? error.sources : [])];
      this.watcher.watch([...sources, ...sources.map((path) => dirname(path))]);
      return { error: messageOf(error) };
    }
  }
}
