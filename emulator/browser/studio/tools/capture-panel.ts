import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../../core/screen.ts";
import { download } from "../../ui/files.ts";
import { DOWNLOAD, icon } from "../../ui/icons.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { Studio } from "../studio.ts";
import { encodePng } from "./png.ts";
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
        <select id="scale">${options(SCALES, (scale) => `${SCREEN_WIDTH * scale} × ${SCREEN_HEIGHT * scale}`)}</select>
      </label>
      <div class="row">
        <span class="grow">This frame</span>
        <button ?disabled=${idle} @click=${this.savePng}>${icon(DOWNLOAD)} PNG</button>
      </div>
      <div class="row">
        <label class="grow" for="seconds">The last</label>
        <select id="seconds">${options(GIF_SECONDS, (seconds) => `${seconds} s`)}</select>
        <button ?disabled=${idle || this.encoding} @click=${this.saveGif}>${icon(DOWNLOAD)} GIF</button>
      </div>
      <p class="soft" role="status">${this.encoding ? "Making the GIF…" : ""}</p>`;
  }

  private savePng(): void {
    const { picture } = this.model.player;
    if (picture) download(`${this.stem}.png`, encodePng(picture.screen, this.chosen("#scale")));
  }

  private async saveGif(): Promise<void> {
    const { model, stem } = this;
    const [spanMs, scale] = [this.chosen("#seconds") * 1000, this.chosen("#scale")];
    this.encoding = true;
    const gif = await model.ask((thread) => thread.call("gif", spanMs, scale));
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

function options(values: number[], caption: (value: number) => string): TemplateResult[] {
  return values.map((value) => html`<option value=${value}>${caption(value)}</option>`);
}

define("gbmeta-capture-panel", CapturePanel);
