import type { HeldButtons } from "./held-buttons.ts";
import { keyMap } from "./key-map.ts";

const KEY = "key ";
const TAKES_EVERY_KEY = "input:not([type=range]), textarea, select, dialog";
const TAKES_ARROWS = "[type=range], [role=tab], [role=log]";
const TAKES_ENTER_AND_SPACE = "button, a, summary";

/** Whether a key is meant for the browser, or for the control that has the focus. */
export function isSpokenFor(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented) return true;
  const elements = event.composedPath().filter((target) => target instanceof HTMLElement);
  const within = (selector: string): boolean => elements.some((element) => element.matches(selector));
  if (elements[0]?.isContentEditable || within(TAKES_EVERY_KEY)) return true;
  if (event.code.startsWith("Arrow")) return within(TAKES_ARROWS);
  return (event.key === "Enter" || event.key === " ") && within(TAKES_ENTER_AND_SPACE);
}

/** Presses buttons for the keys that go down within `scope`, until `signal` aborts. */
export function listenToKeyboard(scope: HTMLElement, buttons: HeldButtons, signal: AbortSignal): void {
  const press = (event: KeyboardEvent): void => {
    const button = keyMap.buttonFor(event.code);
    if (button === 0 || isSpokenFor(event)) return;
    event.preventDefault();
    buttons.set(KEY + event.code, button);
  };
  const release = (event: KeyboardEvent): void => {
    // macOS reports no key going up while Command is down.
    if (event.key === "Meta") buttons.release(KEY);
    else buttons.set(KEY + event.code, 0);
  };
  const leave = ({ relatedTarget }: FocusEvent): void => {
    if (!scope.contains(relatedTarget as Node | null)) buttons.release(KEY);
  };
  scope.addEventListener("keydown", press, { signal });
  scope.addEventListener("focusout", leave, { signal });
  // Wherever the focus has gone since, and whatever the page does with the event.
  addEventListener("keyup", release, { signal, capture: true });
  addEventListener("contextmenu", () => buttons.release(KEY), { signal });
}
