import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import { messageOf } from "../../../board/errors.ts";
import { chooseFiles } from "../../ui/files.ts";
import { FILE, FOLDER, icon } from "../../ui/icons.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { Studio } from "../studio.ts";
import { type FoundGame, findGames } from "./find-games.ts";
import styles from "./gallery.css?inline";
import { chosenFiles, droppedFiles, type LocalFiles, localGame } from "./local-games.ts";
import "./shelf.ts";
import type { GameShelf } from "./shelf.ts";
import type { StudioGame } from "./studio-game.ts";

/** The games to choose from, and the ways to bring one's own: a chooser, or a drop anywhere on the page. */
class GameGallery extends ModelElement<Studio> {
  static override properties: PropertyDeclarations = { shelved: { state: true } };
  static override styles = withControls(styles);
  /** The games of the last collection that was opened. */
  declare private shelved: FoundGame[];

  constructor() {
    super();
    this.shelved = [];
  }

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
      <button ?hidden=${this.shelved.length === 0} @click=${() => this.attempt(() => this.browse())}>
        Choose from ${this.shelved.length} games
      </button>
      <gbmeta-shelf .games=${this.shelved}></gbmeta-shelf>
      <p class="drop-zone" hidden>Drop a .bin, an .elf, a .zip or a folder</p>`;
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

  private open(files: LocalFiles | Promise<LocalFiles>): Promise<void> {
    return this.attempt(async () => {
      const chosen = await files;
      const games = await findGames(chosen);
      this.find<GameShelf>("gbmeta-shelf").close();
      // With no game among the files, opening them says what they are.
      if (games.length < 2) return this.choose(await localGame(games[0]?.pick() ?? chosen));
      this.shelved = games;
      await this.browse();
    });
  }

  private async browse(): Promise<void> {
    const { player } = this.model;
    await this.updateComplete;
    player.setCovered(true);
    const game = await this.find<GameShelf>("gbmeta-shelf").choose();
    player.setCovered(false);
    player.takeKeys();
    if (game) await this.choose(await localGame(game.pick()));
  }

  /** What is not a game leaves the one that is running alone. */
  private async attempt(open: () => Promise<void>): Promise<void> {
    try {
      await open();
    } catch (error) {
      this.model.player.tell(messageOf(error));
    }
  }
}

define("gbmeta-gallery", GameGallery);
