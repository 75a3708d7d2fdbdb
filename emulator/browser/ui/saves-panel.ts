import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { isFolderPath, overlayCard } from "../../board/card.ts";
import { messageOf } from "../../board/errors.ts";
import { cartFolder } from "../../cart/cart-card.ts";
import { ORIGINALS_LIST } from "../../formats/shipped-files.ts";
import type { Archive } from "../../formats/zip-archive.ts";
import type { Player } from "../player/player.ts";
import type { GameSaves, SaveWrite } from "../saves/game-saves.ts";
import { importSaves } from "../saves/import-saves.ts";
import { readVersions, type SaveVersion } from "../saves/version-store.ts";
import { chooseFiles, download, MAY_LACK_DOWNLOADS } from "./files.ts";
import { DOWNLOAD, iconButton } from "./icons.ts";
import { define, ModelElement, withControls } from "./model-element.ts";
import styles from "./panels.css?inline";

/** Lists what the game has written to its card, to export, replace or bring back. */
class SavesPanel extends ModelElement<Player> {
  static override properties: PropertyDeclarations = { files: { state: true }, error: { state: true } };
  static override styles = withControls(styles);
  declare private files: SaveVersion[][] | undefined;
  declare private error: string | undefined;
  /** The newest files of each other game that has this one's name. */
  private namesakes: SaveVersion[][] = [];
  private listed: GameSaves | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    // The panel's dialog covers the page, so a drop anywhere is meant for it.
    const takeDrop = (event: DragEvent): void => {
      event.preventDefault();
      event.stopPropagation();
      const file = event.type === "drop" && event.dataTransfer?.files[0];
      if (file) void this.import(file);
    };
    for (const type of ["dragenter", "dragover", "drop"] as const) {
      addEventListener(type, takeDrop, { signal: this.signal, capture: true });
    }
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.listenTo(undefined);
  }

  protected override willUpdate(): void {
    if (this.isConnected && this.listed !== this.model.saves) this.listenTo(this.model.saves);
  }

  protected override render(): TemplateResult | typeof nothing {
    const { saves } = this.model;
    const { archive } = this.model.options;
    if (!saves || !this.files) return nothing;
    const isEmpty = !this.files.some(([newest]) => contentsOf(newest, saves));
    const exportButton = (zip: Archive): TemplateResult =>
      html`<button @click=${() => this.export(saves, zip)}>Export all</button>`;
    return html`
      <p class="soft">
        ${isEmpty ? "This game has no saves yet." : "These are the console's own files, as on its card."}
        Importing, restoring or erasing restarts the game, and keeps the version that it replaces.
        ${MAY_LACK_DOWNLOADS && !isEmpty ? "The page around this game may forbid exports." : nothing}
      </p>
      <ul>${this.files.map((versions) => this.renderFile(versions, saves))}</ul>
      ${this.renderNamesakes()}
      <p class="error" role="alert" ?hidden=${!this.error}>${this.error}</p>
      <div class="row">
        ${archive && !isEmpty ? exportButton(archive) : nothing}
        <button @click=${() => chooseFiles({}, ([file]) => this.import(file))}>Import…</button>
        <button ?disabled=${isEmpty} @click=${async () => this.replace(await saves.erasure())}>Erase</button>
      </div>`;
  }

  private renderFile([newest, ...earlier]: SaveVersion[], saves: GameSaves): TemplateResult {
    const asShipped = { ...newest, contents: undefined };
    const restorable = earlier.filter(({ contents }) => contents);
    if (newest.contents !== undefined && contentsOf(asShipped, saves)) restorable.push(asShipped);
    const restoreButton = ({ path, contents }: SaveVersion): TemplateResult =>
      html`<button @click=${() => this.replace([[path, contents]])}>Restore</button>`;
    return html`<li>
      ${renderVersion(newest, saves, html`<code>${newest.path}</code>`)}
      <details ?hidden=${restorable.length === 0}>
        <summary class="soft">Earlier versions (${restorable.length})</summary>
        ${restorable.map((version) => renderVersion(version, saves, restoreButton(version)))}
      </details>
    </li>`;
  }

  private renderNamesakes(): TemplateResult {
    const renderGame = (files: SaveVersion[]): TemplateResult => html`<div class="row">
      <button @click=${() => this.replace(files.map(({ path, contents }) => [path, contents]))}>Use</button>
      <span class="soft">saved ${new Date(Math.max(...files.map(({ savedAt }) => savedAt))).toLocaleString()}</span>
    </div>`;
    return html`<details ?hidden=${this.namesakes.length === 0}>
      <summary class="soft">Saves of other games with this name (${this.namesakes.length})</summary>
      ${this.namesakes.map(renderGame)}
    </details>`;
  }

  private listenTo(saves: GameSaves | undefined): void {
    this.listed?.removeEventListener("change", this.list);
    this.listed = saves;
    saves?.addEventListener("change", this.list);
    void this.list();
  }

  private readonly list = async (): Promise<void> => {
    const saves = this.listed;
    const others = await Promise.all(saves?.keys.namesakes.map((key) => readVersions([key])) ?? []);
    this.namesakes = others
      .map((files) => files.map(([newest]) => newest).filter(({ contents }) => contents))
      .filter((files) => files.length > 0);
    this.files = (await saves?.listFiles())?.filter(([{ path }]) => !isFolderPath(path));
  };

  private async export(saves: GameSaves, archive: Archive): Promise<void> {
    const shown = this.files?.map(([newest]) => [newest.path, contentsOf(newest, saves) ?? null] as const);
    const card = new Map([...new Map(shown), ...(await saves.readCard()), [ORIGINALS_LIST, null]]);
    download(`${saves.bundle.name}-saves.zip`, archive.pack(overlayCard(new Map(), card)));
  }

  private async import(file: File): Promise<void> {
    const { saves, options } = this.model;
    if (!saves) return;
    try {
      const { bundle, identity, shippedFiles } = saves;
      const paths = [...new Set([...(await saves.listFiles()).map(([{ path }]) => path), ...shippedFiles.keys()])];
      const game =
        bundle.kind === "cart"
          ? { folder: cartFolder(bundle.name, await saves.readCard()) }
          : { folder: identity.folder, image: bundle.image };
      await this.replace([...(await importSaves(file, { ...game, paths, archive: options.archive }))]);
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  private async replace(writes: SaveWrite[]): Promise<void> {
    this.error = undefined;
    await this.model.restart(writes);
  }
}

/** What the game finds on its card. */
function contentsOf({ path, contents }: SaveVersion, saves: GameSaves): Uint8Array | null | undefined {
  return contents === undefined ? saves.shipped.read(path) : contents;
}

function renderVersion(version: SaveVersion, saves: GameSaves, lead: TemplateResult): TemplateResult {
  const { path, savedAt } = version;
  const contents = contentsOf(version, saves);
  const name = path.slice(path.lastIndexOf("/") + 1);
  const size = contents ? `${contents.length.toLocaleString()} bytes` : "erased";
  const when = contents && !version.contents ? "came with the game" : new Date(savedAt).toLocaleString();
  return html`<div class="row">
    ${lead}
    <span class="grow soft">${size}, ${when}</span>
    ${contents ? iconButton(DOWNLOAD, `Export ${name}`, () => download(name, contents)) : nothing}
  </div>`;
}

define("gbmeta-saves", SavesPanel);
