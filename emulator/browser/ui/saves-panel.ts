import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { overlayCard } from "../../board/card.ts";
import { messageOf } from "../../board/errors.ts";
import type { Archive } from "../../formats/zip-archive.ts";
import type { Player } from "../player/player.ts";
import type { GameSaves, SaveVersion } from "../saves/game-saves.ts";
import { importSaves } from "../saves/import-saves.ts";
import type { CardWrites } from "../worker/protocol.ts";
import { chooseFiles, download } from "./files.ts";
import { DOWNLOAD, iconButton } from "./icons.ts";
import { define, ModelElement, withControls } from "./model-element.ts";
import styles from "./panels.css?inline";

/** Lists what the game has written to its card, to export, replace or bring back. */
class SavesPanel extends ModelElement<Player> {
  static override properties: PropertyDeclarations = { files: { state: true }, error: { state: true } };
  static override styles = withControls(styles);
  declare private files: SaveVersion[][] | undefined;
  declare private error: string | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    void this.list();
  }

  protected override render(): TemplateResult | typeof nothing {
    const { saves } = this.model;
    const { archive } = this.model.options;
    if (!saves || !this.files) return nothing;
    const saved = this.files.filter(([newest]) => newest.contents !== undefined);
    const erased = new Map(saved.map(([{ path }]) => [path, undefined]));
    const exportButton = (zip: Archive): TemplateResult =>
      html`<button @click=${() => this.export(saves, zip)}>Export all</button>`;
    return html`
      <p class="soft">
        ${saved.length > 0 ? "These are the console's own files, as on its card." : "This game has no saves yet."}
        Importing, restoring or erasing restarts the game, and keeps the version that it replaces.
      </p>
      <ul>${this.files.map((versions) => this.renderFile(versions))}</ul>
      <p class="error" role="alert" ?hidden=${!this.error}>${this.error}</p>
      <div class="row">
        ${archive && saved.length > 0 ? exportButton(archive) : nothing}
        <button @click=${() => chooseFiles({}, ([file]) => this.import(saves, file))}>Import…</button>
        <button ?disabled=${saved.length === 0} @click=${() => this.replace(erased)}>Erase</button>
      </div>`;
  }

  private renderFile([newest, ...earlier]: SaveVersion[]): TemplateResult {
    const restorable = earlier.filter(({ contents }) => contents);
    const restoreButton = ({ path, contents }: SaveVersion): TemplateResult =>
      html`<button @click=${() => this.replace(new Map([[path, contents]]))}>Restore</button>`;
    return html`<li>
      ${renderVersion(newest, html`<code>${newest.path}</code>`)}
      <details ?hidden=${restorable.length === 0}>
        <summary class="soft">Earlier versions (${restorable.length})</summary>
        ${restorable.map((version) => renderVersion(version, restoreButton(version)))}
      </details>
    </li>`;
  }

  private async list(): Promise<void> {
    this.files = await this.model.saves?.readVersions();
  }

  private async export(saves: GameSaves, archive: Archive): Promise<void> {
    download(`${this.model.bundle?.name}-saves.zip`, archive.pack(overlayCard(new Map(), await saves.readCard())));
  }

  private async import(saves: GameSaves, file: File): Promise<void> {
    try {
      const { bundle, options } = this.model;
      const target = { card: await saves.readCard(), gameFolder: bundle?.name ?? "", archive: options.archive };
      await this.replace(await importSaves(file, target));
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  private async replace(writes: CardWrites): Promise<void> {
    this.error = undefined;
    await this.model.restart(writes);
    await this.list();
  }
}

function renderVersion({ path, contents, savedAt }: SaveVersion, lead: TemplateResult): TemplateResult {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const size = contents ? `${contents.length.toLocaleString()} bytes` : "erased";
  return html`<div class="row">
    ${lead}
    <span class="grow soft">${size}, ${new Date(savedAt).toLocaleString()}</span>
    ${contents ? iconButton(DOWNLOAD, `Export ${name}`, () => download(name, contents)) : nothing}
  </div>`;
}

define("gbmeta-saves", SavesPanel);
