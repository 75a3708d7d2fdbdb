import type { HeldButtons } from "./held-buttons.ts";
import { keyMap } from "./key-map.ts";
import { isSpokenFor, keyOwner } from "./key-owner.ts";

const KEY = "key ";

/** Presses buttons for the keys that go down while `player` owns them, until `signal` aborts. */
export function listenToKeyboard(player: HTMLElement, buttons: HeldButtons, signal: AbortSignal): void {
  const press = (event: KeyboardEvent): void => {
    const button = keyMap.buttonFor(event.code);
    if (button === 0 || keyOwner() !== player || isSpokenFor(event)) return;
    event.preventDefault();
    buttons.set(KEY + event.code, button);
  };
  const release = (event: KeyboardEvent): void => {
    // macOS reports no key going up while Command is down.
    if (event.key === "Meta") buttons.release(KEY);
    else buttons.set(KEY + event.code, 0);
  };
  const leave = (): void => {
    if (keyOwner() !== player) buttons.release(KEY);
  };
  // On the player too, since the page may stop a key on its way up.
  for (const scope of [player, document.documentElement]) {
    scope.addEventListener("keydown", press, { signal });
    for (const move of ["focusin", "focusout"]) scope.addEventListener(move, leave, { signal });
  }
  // Wherever the focus has gone since, and whatever the page does with the event.
  addEventListener("keyup", release, { signal, capture: true });
  addEventListener("contextmenu", () => buttons.release(KEY), { signal });
}
