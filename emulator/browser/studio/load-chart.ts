import { html, type TemplateResult } from "lit";
import { define, ModelElement, withControls } from "../ui/model-element.ts";
import styles from "./load-chart.css?inline";
import type { Studio } from "./studio.ts";

const COLUMNS = 300;
const REFRESH_MS = 250;
/** A frame with next to no time to spare. */
const FULL_LOAD = 0.97;

/** Each frame's load, above the timeline. Where frames share a column, it shows the busiest. */
class LoadChart extends ModelElement<Studio> {
  static override styles = withControls(styles);
  private loads: number[] = [];
  private isAsking = false;

  override connectedCallback(): void {
    super.connectedCallback();
    this.model.addEventListener("change", () => this.refreshSoon(), { signal: this.signal });
  }

  protected override render(): TemplateResult {
    const { loads } = this;
    const bars = (isFull: boolean): string =>
      loads
        .map((load, x) => (load >= FULL_LOAD === isFull ? `M${x} 1v${-Math.min(load, 1).toFixed(3)}h1V1z` : ""))
        .join("");
    const peak = Math.round(100 * Math.max(0, ...loads));
    return html`<svg viewBox="0 0 ${loads.length || 1} 1" preserveAspectRatio="none" role="img"
      aria-label="Each frame's load, of at most ${peak}%">
      <path d=${bars(false)} /><path class="full" d=${bars(true)} />
    </svg>`;
  }

  private refreshSoon(): void {
    if (this.isAsking) return;
    this.isAsking = true;
    setTimeout(async () => {
      const loads = await this.model.player.thread?.call("loads", COLUMNS).catch(() => undefined);
      this.isAsking = false;
      this.loads = loads ?? [];
      this.requestUpdate();
    }, REFRESH_MS);
  }
}

define("gbmeta-load-chart", LoadChart);
