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

/** These move the focus, close the panel or make the browser's shortcuts. */
const RESERVED_KEYS = /^(Tab|Escape|Control|Alt|Meta|$)/;

/** Shows each button's keys, to add to or take away. */
class KeysPanel extends ModelElement<Player> {
  static override properties: PropertyDeclarations = { awaiting: { state: true } };
  static override styles = withControls(styles);
  /** The button that gets the next key. */
  declare private awaiting: ButtonName | undefined;

  protected override render(): TemplateResult {
    const buttons = Object.keys(CAPTIONS) as ButtonName[];
    return html`
      <ul @keydown=${this.takeKey}>${buttons.map((button) => this.renderRow(button))}</ul>
      <div class="row">
        <p class="grow soft">Keys go by their place on the keyboard. Gamepads and touch need no setting up.</p>
        <button @click=${() => this.rebind(() => keyMap.reset())}>Reset</button>
      </div>`;
  }

  private renderRow(button: ButtonName): TemplateResult {
    const renderKey = (code: string): TemplateResult => html`<button
      class="chip" aria-label="Remove ${keyMap.labelOf(code)} from ${CAPTIONS[button]}"
      @click=${() => this.rebind(() => keyMap.bind(code))}
    >${keyMap.labelOf(code)}${icon(CLOSE)}</button>`;
    return html`<li class="row">
      <span class="caption">${CAPTIONS[button]}</span>
      <span class="row grow">${keyMap.keysOf(button).map(renderKey)}</span>
      <span class="soft" role="status">${this.awaiting === button ? "Press a key…" : ""}</span>
      ${iconButton(PLUS, `Add a key for ${CAPTIONS[button]}`, () => (this.awaiting = button))}
    </li>`;
  }

  private takeKey(event: KeyboardEvent): void {
    const { awaiting } = this;
    if (!awaiting) return;
    this.awaiting = undefined;
    if (RESERVED_KEYS.test(event.code)) return;
    event.preventDefault();
    this.rebind(() => keyMap.bind(event.code, awaiting));
  }

  private rebind(change: () => void): void {
    change();
    this.model.changed();
  }
}

define("gbmeta-keys", KeysPanel);
