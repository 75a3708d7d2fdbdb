import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import type { ButtonName } from "../../board/buttons.ts";
import { keyMap } from "../input/key-map.ts";
import type { Player } from "../player/player.ts";
import { CLOSE, icon, iconButton, PLUS } from "./icons.ts";
import { define, ModelElement, withControls } from "./model-element.ts";
import styles from "./panels.css?inline";

const CAPTIONS: Record<ButtonName, string> = {
  up: "Up",
  down: "Down",
  left: "Left",
  right: "Right",
  a: "A",
  b: "B",
  menu: "Menu",
  home: "Home",
};

/** These move the focus or make the browser's shortcuts. */
const RESERVED_KEYS = /^(Tab|Control|Alt|Meta|$)/;

/** Shows each button's keys, to add to or take away. */
class KeysPanel extends ModelElement<Player> {
  static override properties: PropertyDeclarations = { awaiting: { state: true } };
  static override styles = withControls(styles);
  /** The button that gets the next key. */
  declare private awaiting: ButtonName | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.follow(keyMap);
    // Wherever the focus is, and before the dialog takes Escape for itself.
    addEventListener("keydown", (event) => this.takeKey(event), { signal: this.signal, capture: true });
  }

  protected override render(): TemplateResult {
    const buttons = Object.keys(CAPTIONS) as ButtonName[];
    return html`
      <ul>${buttons.map((button) => this.renderRow(button))}</ul>
      <div class="row">
        <p class="grow soft">Keys go by their place on the keyboard. Gamepads and touch need no setting up.</p>
        <button @click=${() => keyMap.reset()}>Reset</button>
      </div>`;
  }

  private renderRow(button: ButtonName): TemplateResult {
    const renderKey = (code: string): TemplateResult => html`<button
      class="chip" aria-label="Remove ${keyMap.labelOf(code)} from ${CAPTIONS[button]}"
      @click=${() => this.removeKey(code, button)}
    >${keyMap.labelOf(code)}${icon(CLOSE)}</button>`;
    return html`<li class="row" id=${button}>
      <span class="caption">${CAPTIONS[button]}</span>
      <span class="row grow">${keyMap.keysOf(button).map(renderKey)}</span>
      <span class="soft" role="status">${this.awaiting === button ? "Press a key…" : ""}</span>
      ${iconButton(PLUS, `Add a key for ${CAPTIONS[button]}`, () => (this.awaiting = button))}
    </li>`;
  }

  private takeKey(event: KeyboardEvent): void {
    const { awaiting } = this;
    if (!awaiting || event.repeat) return;
    this.awaiting = undefined;
    if (RESERVED_KEYS.test(event.code)) return;
    event.preventDefault();
    if (event.code !== "Escape") keyMap.bind(event.code, awaiting);
  }

  private removeKey(code: string, button: ButtonName): void {
    // The focus would otherwise leave the dialog with the key's chip.
    this.find<HTMLElement>(`#${button} .icon`).focus();
    keyMap.bind(code);
  }
}

define("gbmeta-keys", KeysPanel);
