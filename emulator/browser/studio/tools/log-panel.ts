import { html, type TemplateResult } from "lit";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { Studio } from "../studio.ts";
import styles from "./tools.css?inline";

/** What the game has printed. */
class LogPanel extends ModelElement<Studio> {
  static override styles = withControls(styles);

  protected override render(): TemplateResult {
    const { log } = this.model;
    if (!log) return html`<p class="soft">What the game prints shows here: console.log, or serial output.</p>`;
    return html`<div class="log" role="log" aria-live="off" aria-label="The game's output" tabindex="0">
      <pre>${log}</pre>
    </div>`;
  }
}

define("gbmeta-log-panel", LogPanel);
