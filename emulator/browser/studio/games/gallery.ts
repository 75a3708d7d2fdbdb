import { html, type TemplateResult } from "lit";
import { messageOf } from "../../../board/errors.ts";
import { chooseFiles } from "../../ui/files.ts";
import { FILE, FOLDER, icon } from "../../ui/icons.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { Studio } from "../studio.ts";
import styles from "./gallery.css?inline";
import { chosenFiles, droppedFiles, type LocalFiles, localGame } from "./local-games.ts";
import type { StudioGame } from "./studio-game.ts";

/** The games to choose from, and the ways to bring one's own: a chooser, or a drop anywhere on the page. */
class GameGallery extends ModelElement<Studio> {
  static override styles = withControls(styles);

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = this;
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, (event) => this.drag(event), { signal });
  }

  protected override render(): TemplateResult {
    const choose = (settings: Parameters<typeof chooseFiles>[0]): void =>
      chooseFiles(settings, (files) => this.open(chosenFiles(files)));
    return html`
      <ul>${this.model.games.map((game) => this.renderGame(game))}</ul>
      <div class="row">
        <button class="grow" @click=${() => choose({ multiple: true })}>${icon(FILE)} Open .bin or .zip</button>
        <button class="grow" @click=${() => choose({ webkitdirectory: true })}>${icon(FOLDER)} Open folder</button>
      </div>
      <p class="drop-zone" hidden>Drop a .bin, a .zip or a game's folder</p>`;
  }

  private renderGame(game: StudioGame): TemplateResult {
    const { name, card } = game;
    return html`<li class=${card ? "" : "own"}>
      <button title=${card?.about ?? name} aria-current=${game === this.model.game} @click=${() => this.choose(game)}>
        ${card ? html`<img src=${card.thumbnail} alt="" />` : icon(FILE)}<span>${name}</span>
      </button>
    </li>`;
  }

  /** The address names a bundled cart, so that a reload or a link comes back to it. */
  private choose(game: StudioGame): Promise<void> {
    history.replaceState(null, "", game.card ? `#${game.name}` : "#");
    // On a phone the gallery is below the console.
    scrollTo(0, 0);
    this.model.player.takeKeys();
    return this.model.open(game);
  }

  private drag(event: DragEvent): void {
    const { type, dataTransfer } = event;
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    this.find<HTMLElement>(".drop-zone").hidden = type !== "dragover";
    if (type === "drop") void this.open(droppedFiles(dataTransfer));
  }

  /** What is not a game leaves the one that is running alone. */
  private async open(files: LocalFiles | Promise<LocalFiles>): Promise<void> {
    try {
      await this.choose(await localGame(await files));
    } catch (error) {
      this.model.player.tell(messageOf(error));
    }
  }
}

define("gbmeta-gallery", GameGallery);
