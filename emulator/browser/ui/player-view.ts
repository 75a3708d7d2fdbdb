import { html, nothing, type PropertyDeclarations, type TemplateResult, unsafeCSS } from "lit";
import { keyMap } from "../input/key-map.ts";
import { listenToUser } from "../input/listen.ts";
import type { Player } from "../player/player.ts";
import "./console.ts";
import * as icons from "./icons.ts";
import { keyHints } from "./key-hints.ts";
import "./keys-panel.ts";
import { define, ModelElement, withControls } from "./model-element.ts";
import { observeSize } from "./observe-size.ts";
import styles from "./player-view.css?inline";
import "./saves-panel.ts";
import theme from "./theme.css?inline";

const { iconButton } = icons;

type Panel = "Controls" | "Saves";

/** With less room than this the picture needs it all, and the bar floats over it. */
const ROOMY = { width: 280, height: 240 };
/** How long a floating bar stays after the pointer has last moved or tapped. */
const BAR_LINGER_MS = 3000;

/**
 * The console with its bar of controls and its messages. With `alone` it is the page's only player, and takes the
 * keys wherever the focus is. Its children lie over the screen, and the one in the slot `message` over everything.
 */
export class PlayerView extends ModelElement<Player> {
  static override properties: PropertyDeclarations = {
    alone: { type: Boolean, reflect: true },
    bare: { type: Boolean, reflect: true },
    panel: { state: true },
    cramped: { state: true },
    barTimer: { state: true },
  };
  static override shadowRootOptions: ShadowRootInit = { mode: "open", delegatesFocus: true };
  static override styles = [unsafeCSS(theme), withControls(styles)];
  /** Our own pages set this rather than `autofocus`, which logs an error in a sandboxed frame. */
  declare alone: boolean;
  declare bare: boolean;
  declare private panel: Panel | undefined;
  declare private cramped: boolean;
  /** Runs while a floating bar is on show. */
  declare private barTimer: ReturnType<typeof setTimeout> | undefined;

  get listensToPage(): boolean {
    return this.alone || this.autofocus;
  }

  /** Whether there is anything to start again. */
  protected get hasGame(): boolean {
    return this.model.bundle !== undefined;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { model, signal } = this;
    listenToUser(this, model, signal);
    this.follow(keyMap);
    model.addEventListener("takekeys", () => this.takeKeys(), { signal });
    observeSize(this, signal, () => {
      this.cramped = this.clientWidth < ROOMY.width || this.clientHeight < ROOMY.height;
    });
    this.showBar();
    // Like a native element, it can take the focus as soon as it is on the page.
    this.performUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.find<HTMLDialogElement>("dialog").close();
  }

  protected override render(): TemplateResult {
    const { model } = this;
    return html`
      <div class="stage" @pointermove=${this.onPointing} @click=${this.onPointing}>
        <gbmeta-console
          .model=${model} .bare=${this.bare} tabindex="0" role="application" aria-label="Game console"
          @pointerdown=${this.takeKeys} @mousedown=${keepFocus}
        ><slot></slot></gbmeta-console>
        <div class="messages">${this.renderStatus()} <slot name="message"></slot> ${this.renderNotice()}</div>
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
    const floating = this.bare || this.cramped;
    return html`<div
      class="bar ${floating ? "floating" : ""}" ?data-shown=${this.barTimer !== undefined || paused}
      role="group" aria-label="Player" @click=${this.returnFocus}
    >
      ${iconButton(paused ? icons.PLAY : icons.PAUSE, paused ? "Play" : "Pause", () => model.setPaused(!paused), idle)}
      ${iconButton(icons.RESTART, "Restart", () => this.startAgain(), idle)}
      ${iconButton(muted ? icons.MUTED : icons.SOUND, "Mute", () => this.setMuted(!muted), { pressed: muted })}
      ${floating ? nothing : keyHints()}
      ${iconButton(icons.KEYS, "Controls", () => this.showPanel("Controls"))}
      ${iconButton(icons.CARD, "Saves", () => this.showPanel("Saves"), idle)}
      ${iconButton(icons.SCREEN, "Screen only", () => (this.bare = !this.bare), { pressed: Boolean(this.bare) })}
      ${document.fullscreenEnabled ? iconButton(icons.EXPAND, "Full screen", () => this.toggleFullScreen()) : nothing}
    </div>`;
  }

  protected renderStatus(): TemplateResult | typeof nothing {
    const { model } = this;
    if (!model.failure) return nothing;
    return html`<div class="message failure" role="alert">
      <pre>${model.failure}</pre>
      <p ?hidden=${!model.advice}>${model.advice}</p>
      <button ?hidden=${!this.hasGame} @click=${this.startAgain}>${model.bundle ? "Start" : "Try"} again</button>
    </div>`;
  }

  private renderNotice(): TemplateResult | typeof nothing {
    const { model } = this;
    if (!model.notice) return nothing;
    return html`<div class="message notice" role="alert">
      <p class="grow">${model.notice}</p>
      ${iconButton(icons.CLOSE, "Dismiss", () => this.dismiss())}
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

  protected restart(): Promise<void> {
    return this.model.restart();
  }

  private startAgain(): void {
    this.model.setPaused(false);
    this.takeKeys();
    void this.restart();
  }

  private dismiss(): void {
    this.takeKeys();
    this.model.tell(undefined);
  }

  private showPanel(panel: Panel | undefined): void {
    this.panel = panel;
    this.model.setCovered(panel !== undefined);
  }

  private onPanelClosed(): void {
    this.showPanel(undefined);
    this.takeKeys();
  }

  private takeKeys(): void {
    this.find<HTMLElement>("gbmeta-console").focus({ preventScroll: true });
  }

  /** After a mouse click, Enter and Space should reach the game again rather than repeat the click. */
  private returnFocus({ detail }: MouseEvent): void {
    this.showBar();
    if (detail > 0 && !this.panel) this.takeKeys();
  }

  /** Playing with the drawn buttons is no call for the bar. Nor is a finger that is still down, which might land on it. */
  private onPointing(event: PointerEvent): void {
    const playing = event.composedPath().some((target) => (target as Element).matches?.(".dpad, [data-button]"));
    if (!playing && (event.type === "click" || event.pointerType === "mouse")) this.showBar();
  }

  private showBar(): void {
    clearTimeout(this.barTimer);
    this.barTimer = setTimeout(() => (this.barTimer = undefined), BAR_LINGER_MS);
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

define("gbmeta-player-view", PlayerView);
