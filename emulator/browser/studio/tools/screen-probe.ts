import { css, html, nothing, svg, type TemplateResult } from "lit";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../../core/screen.ts";
import { define, ModelElement } from "../../ui/model-element.ts";
import type { Inspector } from "./inspector.ts";

/** Lies over the screen: picks the pixel under the pointer, and dims the rows that this frame has yet to send. */
class ScreenProbe extends ModelElement<Inspector> {
  static override styles = css`
    svg { position: absolute; inset: 0; width: 100%; height: 100%; cursor: crosshair; }
    .outline { fill: none; stroke: var(--accent); stroke-width: 2; vector-effect: non-scaling-stroke; }
    .to-come { fill: #000a; }
  `;

  protected override render(): TemplateResult {
    const { x, y } = this.model.pixel;
    return html`<svg
      viewBox="0 0 ${SCREEN_WIDTH} ${SCREEN_HEIGHT}" aria-hidden="true"
      @pointermove=${this.point} @pointerdown=${this.point}
    >
      ${this.renderSlice()}
      <rect class="outline" x=${x - 1} y=${y - 1} width="3" height="3" />
    </svg>`;
  }

  private renderSlice(): TemplateResult | typeof nothing {
    const { transfers, slice } = this.model;
    if (slice < 0) return nothing;
    const band = ({ firstRow, lastRow }: (typeof transfers)[number]): string =>
      `M0 ${firstRow}H${SCREEN_WIDTH}V${lastRow + 1}H0z`;
    return svg`
      <path class="to-come" d=${transfers
        .slice(slice + 1)
        .map(band)
        .join("")} />
      <path class="outline" d=${band(transfers[slice])} />`;
  }

  private point({ x, y }: PointerEvent): void {
    const { left, top, width, height } = this.find("svg").getBoundingClientRect();
    const cell = (share: number, size: number): number => Math.max(0, Math.min(size - 1, Math.floor(share * size)));
    this.model.point({ x: cell((x - left) / width, SCREEN_WIDTH), y: cell((y - top) / height, SCREEN_HEIGHT) });
  }
}

define("gbmeta-screen-probe", ScreenProbe);
