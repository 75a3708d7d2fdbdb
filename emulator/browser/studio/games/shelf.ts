import { html, LitElement, type PropertyDeclarations, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";
import { CLOSE, iconButton } from "../../ui/icons.ts";
import { define, withControls } from "../../ui/model-element.ts";
import type { FoundGame } from "./find-games.ts";
import { drawIcon } from "./game-icon.ts";
import styles from "./shelf.css?inline";

/** A dialog that lists a collection's games with their icons. */
export class GameShelf extends LitElement {
  static override properties: PropertyDeclarations = { games: { attribute: false }, search: { state: true } };
  static override styles = withControls(styles);
  declare games: readonly FoundGame[];
  declare private search: string;

  constructor() {
    super();
    this.games = [];
    this.search = "";
  }

  /** Shows the shelf until the user chooses a game or closes it. */
  async choose(): Promise<FoundGame | undefined> {
    this.search = "";
    await this.updateComplete;
    const dialog = this.dialog;
    dialog.returnValue = "";
    dialog.showModal();
    // A phone would put its keyboard over the games.
    if (matchMedia("(hover: none)").matches) dialog.querySelector("button")?.focus();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    return dialog.returnValue ? this.games[Number(dialog.returnValue)] : undefined;
  }

  close(): void {
    this.dialog.close();
  }

  protected override render(): TemplateResult {
    const { games } = this;
    const wanted = this.search.trim().toLowerCase();
    const matches = ({ place }: FoundGame): boolean => place.toLowerCase().includes(wanted, place.indexOf("/") + 1);
    const chooseFirst = (event: KeyboardEvent): void => {
      if (event.key !== "Enter" || !games.some(matches)) return;
      event.preventDefault();
      this.dialog.close(String(games.findIndex(matches)));
    };
    return html`<dialog aria-label="Shelf">
      <header class="row">
        <h2>${games.length} games</h2>
        <input
          class="grow" type="search" aria-label="Find a game" placeholder="Find a game" .value=${this.search}
          @input=${({ target }: Event) => (this.search = (target as HTMLInputElement).value)} @keydown=${chooseFirst}
        />
        ${iconButton(CLOSE, "Close", () => this.close())}
      </header>
      <ul>${games.map((game, index) => html`<li ?hidden=${!matches(game)}>${this.renderGame(game, index)}</li>`)}</ul>
      <p class="soft" ?hidden=${games.some(matches)}>No game has that in its name.</p>
    </dialog>`;
  }

  private get dialog(): HTMLDialogElement {
    return this.renderRoot.querySelector("dialog") as HTMLDialogElement;
  }

  private renderGame(game: FoundGame, index: number): TemplateResult {
    const { games } = this;
    const { name, place } = game;
    const initial = [...name][0];
    const hasNamesake = [games[index - 1], games[index + 1]].some((other) => other?.name === name);
    const picture = (): unknown =>
      until(
        drawIcon(game).then((icon) => icon ?? initial),
        initial,
      );
    return html`<button title=${place} @click=${() => this.dialog.close(String(index))}>
      <span class="picture" aria-hidden="true">${guard([game], picture)}</span>
      <span>${name}</span>
      <small class="soft" ?hidden=${!hasNamesake}>${place.split("/").at(-2)}</small>
    </button>`;
  }
}

define("gbmeta-shelf", GameShelf);
