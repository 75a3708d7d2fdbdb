import { html, type TemplateResult } from "lit";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { Studio } from "../studio.ts";
import styles from "./tools.css?inline";

/** What the game has printed up to the frame shown, with that frame's own lines marked. */
class LogPanel extends ModelElement<Studio> {
  static override styles = withControls(styles);

  protected override render(): TemplateResult {
    const { earlier, latest, cut } = this.model.log.printedUpTo(this.model.loggedFrame);
    if (!earlier && !latest && !cut) {
      return html`<p class="soft">What the game prints shows here: console.log, or serial output.</p>`;
    }
    return html`<div class="log" role="log" aria-live="off" aria-label="The game's output" tabindex="0">
      <pre>${earlier}<mark>${latest}</mark></pre>
      <p class="soft" ?hidden=${!cut}>Earlier output is left out.</p>
    </div>`;
  }
}

define("gbmeta-log-panel", LogPanel);
