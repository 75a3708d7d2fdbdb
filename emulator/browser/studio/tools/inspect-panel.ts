import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { blueOf, greenOf, redOf } from "../../../../core/pixels/color.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../../core/screen.ts";
import type { Point } from "../../../../core/tiles/camera.ts";
import type { PanelTransfer } from "../../../board/machine.ts";
import { iconButton, STEP_BACK, STEP_FORWARD } from "../../ui/icons.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { Inspector } from "./inspector.ts";
import styles from "./tools.css?inline";

/** Reads out a pixel, the processor's load, and how the frame's transfers use its time. */
class InspectPanel extends ModelElement<Inspector> {
  static override styles = withControls(styles);

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.model.showWholeFrame();
  }

  protected override render(): TemplateResult {
    return html`${this.renderPixel()} ${this.renderLoad()} ${this.renderTransfers()}`;
  }

  private renderPixel(): TemplateResult {
    const { pixel, studio } = this.model;
    const color = studio.player.screen?.[pixel.y * SCREEN_WIDTH + pixel.x] ?? 0;
    return html`<div class="row">
      <h3 class="grow">Pixel</h3>
      ${this.renderCoordinate("x", SCREEN_WIDTH)} ${this.renderCoordinate("y", SCREEN_HEIGHT)}
      <span class="swatch" .style=${`background: rgb(${redOf(color)} ${greenOf(color)} ${blueOf(color)})`}></span>
      <code title="RGB565">0x${color.toString(16).toUpperCase().padStart(4, "0")}</code>
    </div>`;
  }

  private renderCoordinate(axis: keyof Point, size: number): TemplateResult {
    const { model } = this;
    const onInput = ({ target }: Event): void => {
      const field = target as HTMLInputElement;
      if (field.validity.valid) model.point({ ...model.pixel, [axis]: field.valueAsNumber });
    };
    return html`<label class="soft">
      ${axis}
      <input type="number" required min="0" max=${size - 1} .value=${String(model.pixel[axis])} @input=${onInput} />
    </label>`;
  }

  private renderLoad(): TemplateResult | typeof nothing {
    const load = this.model.studio.player.picture?.load;
    if (load === undefined) return nothing;
    return html`<div class="row">
      <h3>CPU load</h3>
      <progress class="grow" aria-label="CPU load" .value=${load}></progress>
      <code class="percent">${Math.round(load * 100)}%</code>
    </div>`;
  }

  private renderTransfers(): TemplateResult {
    const { model } = this;
    const { transfers, slice } = model;
    const { durationMs: budgetMs = 0, transferCount = 0, transferMs = 0 } = model.studio.player.picture?.timing ?? {};
    const position = slice < 0 ? transfers.length : slice;
    const none = { disabled: transfers.length === 0 };
    const show = (index: number): Promise<void> =>
      model.showSlice((index + transfers.length + 1) % (transfers.length + 1));
    return html`
      <div class="row">
        <h3 class="grow">Transfers</h3>
        <span class="soft">${transferCount}, taking ${transferMs.toFixed(2)} of ${budgetMs.toFixed(1)} ms</span>
      </div>
      ${renderChart(transfers, budgetMs, slice)}
      <p class="soft" ?hidden=${transferCount === transfers.length}>The chart has the first ${transfers.length}.</p>
      <div class="row">
        ${iconButton(STEP_BACK, "Previous slice", () => show(position - 1), none)}
        <input
          class="grow" type="range" aria-label="Slice" min="0" max=${transfers.length} .value=${live(String(position))}
          @input=${({ target }: Event) => show((target as HTMLInputElement).valueAsNumber)}
        />
        ${iconButton(STEP_FORWARD, "Next slice", () => show(position + 1), none)}
      </div>
      <p class="soft" role="status">${describe(transfers[slice], slice)}</p>`;
  }
}

/** Time runs across and the screen's rows run down, so a frame that is sent in slices makes a staircase. */
function renderChart(transfers: readonly PanelTransfer[], budgetMs: number, slice: number): TemplateResult {
  const spanMs = Math.max(budgetMs, transfers.at(-1)?.endMs ?? 0, 1);
  const path = (shown: readonly PanelTransfer[]): string =>
    shown
      .map(({ startMs, endMs, firstRow, lastRow }) => `M${startMs} ${firstRow}H${endMs}V${lastRow + 1}H${startMs}z`)
      .join("");
  return html`<figure>
    <svg class="chart" viewBox="0 0 ${spanMs} ${SCREEN_HEIGHT}" preserveAspectRatio="none" role="img"
      aria-label="The rows that each transfer carries, against the frame's time">
      <rect class="overrun" x=${budgetMs} width=${budgetMs && spanMs - budgetMs} height="100%" />
      <path class="to-come" d=${path(transfers)} />
      <path class="sent" d=${path(slice < 0 ? transfers : transfers.slice(0, slice + 1))} />
    </svg>
    <figcaption class="soft">
      <span>0</span><span>rows sent, over time</span><span>${spanMs.toFixed(1)} ms</span>
    </figcaption>
  </figure>`;
}

function describe(transfer: PanelTransfer | undefined, index: number): string {
  if (!transfer) return "Step through the slices to watch the DMA fill the panel.";
  const { firstRow, lastRow, bytes, startMs, endMs } = transfer;
  const time = `${startMs.toFixed(2)}–${endMs.toFixed(2)} ms`;
  return `Slice ${index + 1}: rows ${firstRow}–${lastRow}, ${bytes} bytes, ${time}.`;
}

define("gbmeta-inspect-panel", InspectPanel);
