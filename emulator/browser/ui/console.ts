import { html, type PropertyDeclarations, type TemplateResult, unsafeCSS } from "lit";
import { SCREEN_HEIGHT, SCREEN_PIXELS, SCREEN_WIDTH } from "../../../core/screen.ts";
import { type ButtonName, buttonMask } from "../../board/buttons.ts";
import { listenToPointers } from "../input/pointers.ts";
import type { Player } from "../player/player.ts";
import caseStyles from "./console.css?inline";
import buttonStyles from "./console-buttons.css?inline";
import { fitConsole, type Space } from "./console-layout.ts";
import { define, ModelElement } from "./model-element.ts";
import { observeSize } from "./observe-size.ts";
import { drawScreen } from "./pixels.ts";

const BLANK_SCREEN = new Uint16Array(SCREEN_PIXELS);
/** A pure colour on a display looks far duller than an LED of it, so some white is mixed in. */
const WHITE_CORE = 45;
/** From top to bottom. The chain runs down the right side and up the left. */
const LEFT_LIGHTS = [7, 6, 5, 4];
const RIGHT_LIGHTS = [0, 1, 2, 3];

/** The drawn console, as large as its space allows. Its children lie over the screen. */
class DrawnConsole extends ModelElement<Player> {
  static override properties: PropertyDeclarations = { bare: { type: Boolean }, space: { state: true } };
  static override styles = [unsafeCSS(caseStyles), unsafeCSS(buttonStyles)];
  declare bare: boolean;
  declare private space: Space | undefined;
  private drawn: Uint16Array | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    listenToPointers(this.renderRoot as ShadowRoot, this.model.buttons, this.signal);
    observeSize(this, this.signal, () => this.measure());
    this.followPixelRatio();
  }

  protected override render(): TemplateResult {
    const { shape, pixel, unit } = fitConsole(this.space ?? { width: 0, height: 0, pixelRatio: 1 }, this.bare);
    const name = this.model.bundle?.name;
    return html`<div class="console ${shape}" .style=${`--pixel: ${pixel}px; --unit: ${unit}px`}>
      <div class="case"></div>
      <div class="bezel">
        ${this.renderLights("left", LEFT_LIGHTS)} ${this.renderLights("right", RIGHT_LIGHTS)}
        <div class="screen">
          <canvas
            width=${SCREEN_WIDTH} height=${SCREEN_HEIGHT} role="img" aria-label="Screen of ${name ?? "no game"}"
          ></canvas>
          <slot></slot>
        </div>
      </div>
      <div class="dpad" role="group" aria-label="D-pad">
        ${(["up", "left", "right", "down"] as const).map((direction) => this.renderButton(direction, ""))}
      </div>
      ${this.renderButton("b", "B")} ${this.renderButton("a", "A")}
      ${this.renderButton("menu", "menu")} ${this.renderButton("home", "home")}
    </div>`;
  }

  protected override updated(): void {
    const screen = this.model.screen ?? BLANK_SCREEN;
    if (screen !== this.drawn) drawScreen(this.find("canvas"), screen);
    this.drawn = screen;
  }

  private renderButton(name: ButtonName, caption: string): TemplateResult {
    const down = (this.model.buttons.held & buttonMask(name)) !== 0;
    return html`<button data-button=${name} aria-label="${name} button" ?data-down=${down}>${caption}</button>`;
  }

  private renderLights(side: string, lights: number[]): TemplateResult {
    const rgb = this.model.picture?.lights;
    return html`<div class="lights ${side}">
      ${lights.map((light) => html`<i .style=${`color: ${glow(rgb?.subarray(light * 3, light * 3 + 3))}`}></i>`)}
    </div>`;
  }

  private measure(): void {
    const { width, height } = getComputedStyle(this);
    this.space = {
      width: Number.parseFloat(width) || 0,
      height: Number.parseFloat(height) || 0,
      pixelRatio: devicePixelRatio,
    };
  }

  /** It changes with the zoom, and when the window moves to another display. */
  private followPixelRatio(): void {
    const onChange = (): void => {
      this.measure();
      this.followPixelRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, {
      once: true,
      signal: this.signal,
    });
  }
}

/** A light's hue at full strength, as opaque as the light looks bright. */
function glow(rgb: Uint8Array | undefined): string {
  const strongest = Math.max(0, ...(rgb ?? []));
  if (!rgb || strongest === 0) return "transparent";
  const hue = [...rgb].map((channel) => Math.round(WHITE_CORE + (channel / strongest) * (255 - WHITE_CORE)));
  return `rgb(${hue.join(" ")} / ${Math.sqrt(strongest / 255).toFixed(2)})`;
}

define("gbmeta-console", DrawnConsole);
