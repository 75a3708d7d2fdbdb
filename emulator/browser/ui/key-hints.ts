import { html, nothing, type TemplateResult } from "lit";
import type { ButtonName } from "../../board/buttons.ts";
import { keyMap } from "../input/key-map.ts";

const HINTS: [caption: string, buttons: ButtonName[]][] = [
  ["Move", ["up", "left", "down", "right"]],
  ["Button A", ["a"]],
  ["Button B", ["b"]],
  ["Menu", ["menu"]],
  ["Home", ["home"]],
];

/** Each button's first key. */
export function keyHints(): TemplateResult {
  return html`<p class="hints soft">
    ${HINTS.map(([caption, buttons]) => html`<span>${buttons.map(firstKey)} ${caption}</span>`)}
  </p>`;
}

function firstKey(button: ButtonName): TemplateResult | typeof nothing {
  const [code] = keyMap.keysOf(button);
  return code ? html`<kbd>${keyMap.labelOf(code)}</kbd>` : nothing;
}
