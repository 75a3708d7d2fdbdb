import { html, nothing, type PropertyDeclarations, type TemplateResult, unsafeCSS } from "lit";
import type { ButtonName } from "../../board/buttons.ts";
import { keyMap } from "../input/key-map.ts";
import { listenToUser } from "../input/listen.ts";
import type { Player } from "../player/player.ts";
import "./console.ts";
import * as icons from "./icons.ts";
import "./keys-panel.ts";
import { define, ModelElement, withControls } from "./model-element.ts";
import styles from "./player-view.css?inline";
import "./saves-panel.ts";
import theme from "./theme.css?inline";

const { iconButton } = icons;

const HINTS: [caption: string, buttons: ButtonName[]][] = [
  ["Move", ["up", "left", "down", "right"]],
  ["Button A", ["a"]],
  ["Button B", ["b"]],
  ["Menu", ["menu"]],
  ["Home", ["home"]],
];

/**
 * The console with its bar of controls and its messages. With `alone` it is the page's only player, and takes the
 * keys wherever the focus is. Its children lie over the screen, and the one in the slot `message` over everything.
 */
export class PlayerView extends ModelElement<Player> {
  static override properties: PropertyDeclarations = {
    alone: { type: Boolean, reflect: true },
    bare: { type: Boolean, reflect: true },
    panel: { state: true },
  };
  static override styles = [unsafeCSS(theme), withControls(styles)];
  /** Our own pages set this rather than `autofocus`, which logs an error in a sandboxed frame. */
  declare alone: boolean;
  declare bare: boolean;
  declare private panel: "Controls" | "Saves" | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    listenToUser(this, this.alone || this.autofocus, this.model, this.signal);
  }

  override focus(): void {
    this.shadowRoot?.querySelector<HTMLElement>("gbmeta-console")?.focus({ preventScroll: true });
  }

  protected override render(): TemplateResult {
    const { model } = this;
    return html`
      <div class="stage">
        <gbmeta-console
          .model=${model} .bare=${this.bare} tabindex="0" role="application" aria-label="Game console"
          @pointerdown=${this.focus} @mousedown=${keepFocus}
        ><slot></slot></gbmeta-console>
        <div class="messages">${this.renderFailure()} <slot name="message"></slot> ${this.renderNotice()}</div>
      </div>
      ${this.renderBar()}
      <dialog aria-label=${this.panel ?? ""} @close=${this.onPanelClosed}>${this.renderPanel()}</dialog>`;
  }

  protected override updated(): void {
    const dialog = this.find<HTMLDialogElement>("dialog");
    if (this.panel && !dialog.open) dialog.showModal();
  }

  private renderBar(): TemplateResult {
    const { model } = this;
    const { paused } = model;
    const muted = model.sound.muted.value;
    const idle = { disabled: !model.bundle };
    return html`<div class="bar" role="group" aria-label="Player" @click=${this.returnFocus}>
      ${iconButton(paused ? icons.PLAY : icons.PAUSE, paused ? "Play" : "Pause", () => model.setPaused(!paused), idle)}
      ${iconButton(icons.RESTART, "Restart", () => this.startAgain(), idle)}
      ${iconButton(muted ? icons.MUTED : icons.SOUND, "Mute", () => this.setMuted(!muted), { pressed: muted })}
      <p class="hints soft">
        ${HINTS.map(([caption, buttons]) => html`<span>${buttons.map(renderFirstKey)} ${caption}</span>`)}
      </p>
      ${iconButton(icons.KEYS, "Controls", () => (this.panel = "Controls"))}
      ${iconButton(icons.CARD, "Saves", () => (this.panel = "Saves"), idle)}
      ${iconButton(icons.SCREEN, "Screen only", () => (this.bare = !this.bare), { pressed: Boolean(this.bare) })}
      ${document.fullscreenEnabled ? iconButton(icons.EXPAND, "Full screen", () => this.toggleFullScreen()) : nothing}
    </div>`;
  }

  private renderFailure(): TemplateResult | typeof nothing {
    const { model } = this;
    if (!model.failure) return nothing;
    return html`<div class="message failure" role="alert">
      <pre>${model.failure}</pre>
      <button ?hidden=${!model.bundle} @click=${() => this.startAgain()}>Start again</button>
    </div>`;
  }

  private renderNotice(): TemplateResult | typeof nothing {
    const { model } = this;
    if (!model.notice) return nothing;
    return html`<div class="message notice" role="alert">
      <p class="grow">${model.notice}</p>
      ${iconButton(icons.CLOSE, "Dismiss", () => model.tell(undefined))}
    </div>`;
  }

  private renderPanel(): TemplateResult | typeof nothing {
    const { model, panel } = this;
    if (!panel) return nothing;
    return html`
      <header class="row">
        <h2 class="grow">${panel}</h2>
        ${iconButton(icons.CLOSE, "Close", () => this.find<HTMLDialogElement>("dialog").close())}
      </header>
      ${panel === "Saves" ? html`<gbmeta-saves .model=${model}></gbmeta-saves>` : nothing}
      ${panel === "Controls" ? html`<gbmeta-keys .model=${model}></gbmeta-keys>` : nothing}`;
  }

  private startAgain(): void {
    this.model.paused = false;
    void this.model.restart();
  }

  private onPanelClosed(): void {
    this.panel = undefined;
    this.focus();
  }

  /** After a mouse click, Enter and Space should reach the game again rather than repeat the click. */
  private returnFocus({ detail }: MouseEvent): void {
    if (detail > 0 && !this.panel) this.focus();
  }

  private setMuted(muted: boolean): void {
    this.model.sound.muted.value = muted;
    this.requestUpdate();
  }

  private toggleFullScreen(): void {
    void (this.matches(":fullscreen") ? document.exitFullscreen() : this.requestFullscreen());
  }
}

/** A drawn button that took the focus when clicked would then keep Enter and Space for itself. */
function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}

function renderFirstKey(button: ButtonName): TemplateResult | typeof nothing {
  const [code] = keyMap.keysOf(button);
  return code ? html`<kbd>${keyMap.labelOf(code)}</kbd>` : nothing;
}

define("gbmeta-player-view", PlayerView);
