import { html, type nothing, type PropertyDeclarations, type PropertyValues, type TemplateResult } from "lit";
import { messageOf } from "../../board/errors.ts";
import { zipArchive } from "../../formats/zip-archive.ts";
import { Player } from "../player/player.ts";
import { originAt } from "../saves/game-directory.ts";
import { PlayerView } from "../ui/player-view.ts";
import workerSource from "../worker/any-game.worker.ts?inline";
import { type DownloadProgress, fetchGame } from "./fetch-game.ts";

/** A player that fetches its own game. Leaving the page ends the game, and coming back starts it again. */
export class EmbeddedPlayer extends PlayerView {
  static override properties: PropertyDeclarations = {
    // As with an image, giving the same address again fetches it again.
    src: { reflect: true, hasChanged: () => true },
    seed: { type: Number, reflect: true },
    paused: { type: Boolean, noAccessor: true },
    width: { type: Number, reflect: true },
    height: { type: Number, reflect: true },
    progress: { state: true },
  };
  declare src: string | null;
  declare seed: number | null;
  declare width: number | null;
  declare height: number | null;
  declare private progress: DownloadProgress | undefined;
  /** Holds `width` and `height`, which any rule of the page's then overrides. */
  private readonly sizeSheet = new CSSStyleSheet();
  private pageSeed: number | undefined;
  private loading = new AbortController();
  /** Set from a game's start until `load` or `error` has said how that went. */
  private starting = false;
  private announcedFailure: string | undefined;

  constructor() {
    super();
    this.model = new Player({ workerSource, archive: zipArchive });
    this.model.addEventListener("change", () => this.announce());
    this.src = this.seed = this.width = this.height = null;
  }

  get paused(): boolean {
    return this.model.paused;
  }

  set paused(paused: boolean) {
    this.model.setPaused(Boolean(paused));
  }

  get frame(): number {
    return this.model.picture?.frame ?? 0;
  }

  protected override get hasGame(): boolean {
    return Boolean(this.src);
  }

  /** Fetches the game again if that has failed. */
  override restart(): Promise<void> {
    this.model.seed = this.seed ?? this.pageSeed;
    return this.model.bundle ? super.restart() : this.load();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate("src");
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.loading.abort();
    this.model.stop();
    this.model.sound.close();
  }

  protected override createRenderRoot(): ShadowRoot {
    const root = super.createRenderRoot() as ShadowRoot;
    root.adoptedStyleSheets.push(this.sizeSheet);
    return root;
  }

  protected override willUpdate(changes: PropertyValues): void {
    if (changes.has("width") || changes.has("height")) {
      const length = (pixels: number | null): string => (pixels ? `${Number(pixels)}px` : "auto");
      this.sizeSheet.replaceSync(`:host { width: ${length(this.width)}; height: ${length(this.height)} }`);
    }
    this.model.seed = this.seed ?? this.pageSeed;
    // The first update comes at once, and connecting asks for another.
    if (changes.has("src") && this.hasUpdated) void this.load();
  }

  protected override renderStatus(): TemplateResult | typeof nothing {
    if (!this.progress) return super.renderStatus();
    const { name, share } = this.progress;
    return html`<div class="message loading" role="status">
      <p class="grow">Loading ${name}…</p>
      ${share === undefined ? html`<progress></progress>` : html`<progress value=${share}></progress>`}
    </div>`;
  }

  private async load(): Promise<void> {
    const { model, src } = this;
    this.loading.abort();
    this.loading = new AbortController();
    const { signal } = this.loading;
    this.starting = false;
    this.progress = undefined;
    model.stop();
    if (!src || !this.isConnected) return;
    try {
      const url = new URL(src, document.baseURI);
      const { bundle, seed } = await fetchGame(url, signal, (progress) => (this.progress = progress));
      signal.throwIfAborted();
      this.progress = undefined;
      this.pageSeed = seed;
      model.seed = this.seed ?? seed;
      this.starting = true;
      await model.load(bundle, originAt(url, bundle));
    } catch (error) {
      if (signal.aborted) return;
      this.progress = undefined;
      model.stop(messageOf(error));
    }
  }

  /** Tells the page what has become of the game. One that crashes in its first frame has not loaded. */
  private announce(): void {
    const { paused, failure, picture, waiting } = this.model;
    this.toggleAttribute("paused", paused);
    const failed = failure && failure !== this.announcedFailure;
    this.announcedFailure = failure;
    const loaded = this.starting && !failure && picture && (picture.frame > 0 || waiting);
    if (failed || loaded) this.starting = false;
    if (failed) this.dispatchEvent(new ErrorEvent("error", { message: failure }));
    else if (loaded) this.dispatchEvent(new Event("load"));
  }
}
