import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { keyMap } from "../input/key-map.ts";
import { isSpokenFor } from "../input/key-owner.ts";
import { FAST_FORWARD, FLAG, iconButton, STEP_BACK, STEP_FORWARD } from "../ui/icons.ts";
import { define, ModelElement, withControls } from "../ui/model-element.ts";
import "./load-chart.ts";
import type { Studio } from "./studio.ts";
import styles from "./timeline-bar.css?inline";

const FAST_SPEED = 4;

/** Moves through the recording, by its controls or by keys that the game does not use. */
class TimelineBar extends ModelElement<Studio> {
  static override styles = withControls(styles);
  private readonly shortcuts: Record<string, () => void> = {
    KeyP: () => this.model.player.setPaused(!this.model.player.paused),
    Comma: () => this.model.seek(this.model.frame - 1),
    Period: () => this.model.stepForward(),
    KeyF: () => this.toggleSpeed(),
    KeyM: () => this.model.toggleMark(),
  };

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener("keydown", (event) => this.takeShortcut(event), { signal: this.signal });
  }

  protected override render(): TemplateResult {
    const { model } = this;
    const { frame, player } = model;
    const { inputs, marks } = model.recorder;
    const button = (path: string, label: string, code: string, pressed?: boolean): TemplateResult =>
      iconButton(path, `${label} (${keyMap.labelOf(code)})`, this.shortcuts[code], {
        pressed,
        disabled: !player.bundle,
      });
    return html`
      ${button(STEP_BACK, "Step back", "Comma")} ${button(STEP_FORWARD, "Step forward", "Period")}
      ${button(FAST_FORWARD, "Fast-forward", "KeyF", player.speed > 1)}
      <div class="track">
        <gbmeta-load-chart .model=${model}></gbmeta-load-chart>
        <input
          type="range" aria-label="Timeline" aria-valuetext="Frame ${frame}"
          max=${inputs.length} .value=${live(String(frame))}
          @pointerdown=${() => player.setPaused(true)} @input=${this.scrub} @change=${this.seek} @pointerup=${this.seek}
        />
        <div class="marks">
          ${marks.map((mark) => html`<i .style=${`left: ${(mark / inputs.length) * 100}%`}></i>`)}
        </div>
      </div>
      <span class="counter soft">Frame <output aria-live="off">${frame}</output></span>
      ${button(FLAG, "Mark for a test", "KeyM", marks.includes(frame))}`;
  }

  private scrub({ target }: Event): void {
    void this.model.scrub((target as HTMLInputElement).valueAsNumber);
  }

  private seek(): void {
    void this.model.seek(this.model.frame);
  }

  private toggleSpeed(): void {
    const { player } = this.model;
    player.speed = player.speed > 1 ? 1 : FAST_SPEED;
    player.setPaused(false);
  }

  private takeShortcut(event: KeyboardEvent): void {
    const steps = event.code === "Comma" || event.code === "Period";
    if (isSpokenFor(event) || (event.repeat && !steps)) return;
    if (this.model.player.bundle) this.shortcuts[event.code]?.();
  }
}

define("gbmeta-timeline", TimelineBar);
