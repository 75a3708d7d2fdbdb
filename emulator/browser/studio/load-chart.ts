import { html, type TemplateResult } from "lit";
import type { PeakLoad } from "../../playback/rewindable-run.ts";
import { define, ModelElement, withControls } from "../ui/model-element.ts";
import styles from "./load-chart.css?inline";
import type { Studio } from "./studio.ts";

const COLUMNS = 300;
const REFRESH_MS = 250;
/** A frame is marked if it has next to no time to spare, or is this much longer than most. */
const FULL_LOAD = 0.97;
const LONG_FRAME = 1.1;

/** Each frame's load, above the timeline. Where frames share a column, it shows the busiest. */
class LoadChart extends ModelElement<Studio> {
  static override styles = withControls(styles);
  private loads: PeakLoad[] = [];
  private isAsking = false;

  override connectedCallback(): void {
    super.connectedCallback();
    this.model.addEventListener("change", () => this.refreshSoon(), { signal: this.signal });
  }

  protected override render(): TemplateResult {
    const { loads } = this;
    const usualMs = loads.map(({ durationMs }) => durationMs).sort((a, b) => a - b)[loads.length >> 1];
    const isOver = ({ load, durationMs }: PeakLoad): boolean => load >= FULL_LOAD || durationMs > LONG_FRAME * usualMs;
    const bars = (wanted: boolean): string =>
      loads
        .map((peak, x) => (isOver(peak) === wanted ? `M${x} 1v${-Math.min(peak.load, 1).toFixed(3)}h1V1z` : ""))
        .join("");
    const peak = Math.round(100 * Math.max(0, ...loads.map(({ load }) => load)));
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
