import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import { download } from "../ui/files.ts";
import { DOWNLOAD, icon } from "../ui/icons.ts";
import { define, ModelElement, withControls } from "../ui/model-element.ts";
import { encodePng } from "./png.ts";
import type { Studio } from "./studio.ts";
import styles from "./tools.css?inline";

const SCALES = [1, 2, 3, 4];
const GIF_SECONDS = [3, 10, 30];

/** Saves the screen as a PNG, or what led up to it as a GIF. */
class CapturePanel extends ModelElement<Studio> {
  static override properties: PropertyDeclarations = { encoding: { state: true } };
  static override styles = withControls(styles);
  declare private encoding: boolean;

  protected override render(): TemplateResult {
    const idle = this.model.frame === 0;
    return html`
      <label class="row">
        <span class="grow">Size</span>
        <select id="scale">${SCALES.map((scale) => html`<option value=${scale}>${160 * scale} × ${128 * scale}</option>`)}</select>
      </label>
      <div class="row">
        <span class="grow">This frame</span>
        <button ?disabled=${idle} @click=${this.savePng}>${icon(DOWNLOAD)} PNG</button>
      </div>
      <div class="row">
        <label class="grow" for="seconds">The play before it</label>
        <select id="seconds">${GIF_SECONDS.map((seconds) => html`<option value=${seconds}>${seconds} s</option>`)}</select>
        <button ?disabled=${idle || this.encoding} @click=${this.saveGif}>${icon(DOWNLOAD)} GIF</button>
      </div>
      <p class="soft" role="status">${this.encoding ? "Making the GIF…" : ""}</p>`;
  }

  private savePng(): void {
    const { screen } = this.model.player;
    if (screen) download(`${this.stem}.png`, encodePng(screen, this.chosen("#scale")));
  }

  private async saveGif(): Promise<void> {
    const { model, stem } = this;
    const frameMs = model.player.picture?.timing?.durationMs || 40;
    const firstFrame = Math.max(1, model.frame + 1 - Math.round((this.chosen("#seconds") * 1000) / frameMs));
    this.encoding = true;
    const gif = await model.ask((thread) => thread.call("gif", firstFrame, model.frame, this.chosen("#scale")));
    this.encoding = false;
    if (gif) download(`${stem}.gif`, gif);
  }

  private get stem(): string {
    return `${this.model.game?.name}-${this.model.frame}`;
  }

  private chosen(selector: string): number {
    return Number(this.find<HTMLSelectElement>(selector).value);
  }
}

define("gbmeta-capture-panel", CapturePanel);
