import type { PropertyDeclarations, PropertyValues } from "lit";
import { InputError, messageOf } from "../../board/errors.ts";
import { bundleFile } from "../../firmware/loading/bundle-firmware.ts";
import { zipArchive } from "../../formats/zip-archive.ts";
import { type PageGame, readPage } from "../page/read-page.ts";
import { Player } from "../player/player.ts";
import { bytesOf, isCartSource } from "../ui/files.ts";
import { PlayerView } from "../ui/player-view.ts";
import workerSource from "../worker/any-game.worker.ts?inline";

/** A player that fetches its own game. Leaving the page ends the game, and coming back starts it again. */
export class EmbeddedPlayer extends PlayerView {
  static override properties: PropertyDeclarations = {
    src: { reflect: true },
    seed: { type: Number },
    paused: { type: Boolean, noAccessor: true },
  };
  declare src: string | null;
  declare seed: number | null;
  private pageSeed: number | undefined;
  private loading = new AbortController();

  constructor() {
    super();
    this.model = new Player({ workerSource, archive: zipArchive });
    this.src = this.seed = null;
  }

  get paused(): boolean {
    return this.model.paused;
  }

  set paused(paused: boolean) {
    this.model.setPaused(paused);
  }

  get frame(): number {
    return this.model.picture?.frame ?? 0;
  }

  restart(): Promise<void> {
    return this.model.restart();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated) void this.load();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.loading.abort();
    this.model.stop();
    this.model.sound.close();
  }

  protected override willUpdate(changes: PropertyValues): void {
    this.model.seed = this.seed ?? this.pageSeed;
    if (changes.has("src")) void this.load();
  }

  private async load(): Promise<void> {
    const { model, src } = this;
    this.loading.abort();
    this.loading = new AbortController();
    const { signal } = this.loading;
    model.stop();
    if (!src || !this.isConnected) return;
    try {
      const url = new URL(src, document.baseURI);
      const { bundle, seed } = await fetchGame(url, signal);
      signal.throwIfAborted();
      this.pageSeed = seed;
      model.seed = this.seed ?? seed;
      await model.load(bundle);
    } catch (error) {
      if (!signal.aborted) model.stop(messageOf(error));
    }
    if (signal.aborted) return;
    this.dispatchEvent(model.failure ? new ErrorEvent("error", { message: model.failure }) : new Event("load"));
  }
}

async function fetchGame(url: URL, signal: AbortSignal): Promise<PageGame> {
  const name = decodeURIComponent(url.pathname.slice(url.pathname.lastIndexOf("/") + 1)).slice(0, 255);
  const response = await fetch(url, { signal }).catch(() => {
    throw new InputError(`Cannot fetch ${name}. Serve it over HTTP, from this site or with CORS headers.`);
  });
  if (!response.ok) throw new InputError(`Cannot fetch ${name}: the server answered ${response.status}.`);
  if (isCartSource(name)) {
    throw new InputError(`${name} is a cart's source. Run gbmeta build on it, and give the page that it makes.`);
  }
  const blob = await response.blob();
  if (!blob.type.startsWith("text/html") && !/\.html?$/i.test(name))
    return { bundle: bundleFile(name, await bytesOf(blob)) };
  const game = await readPage(new DOMParser().parseFromString(await blob.text(), "text/html"));
  if (!game) throw new InputError(`${name} is a web page with no game in it. Give one that gbmeta build made.`);
  return game;
}
