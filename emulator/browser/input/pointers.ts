import { type ButtonMask, type ButtonName, buttonMask } from "../../board/buttons.ts";
import type { HeldButtons } from "./held-buttons.ts";

/** Of the D-pad's width, around its centre. */
const DEAD_ZONE = 0.08;
/** A direction counts within 60 degrees of its axis, which leaves each diagonal 30. */
const DIRECTION_COSINE = 0.5;

/**
 * Presses the drawn buttons under each finger or mouse, until `signal` aborts. They are the elements in `root` with a
 * `data-button`, and its `.dpad`, which goes on steering when a thumb slides off its edge.
 */
export function listenToPointers(root: ShadowRoot, buttons: HeldButtons, signal: AbortSignal): void {
  const readers = new Map<number, (event: PointerEvent) => ButtonMask>();
  const listen = (type: string, listener: (event: PointerEvent) => void): void =>
    root.addEventListener(type, listener as EventListener, { signal });
  const move = (event: PointerEvent): void =>
    buttons.set(`pointer ${event.pointerId}`, readers.get(event.pointerId)?.(event) ?? 0);
  const lift = (event: PointerEvent): void => {
    readers.delete(event.pointerId);
    move(event);
  };
  listen("pointerdown", (event) => {
    const target = event.target as Element;
    const dpad = target.closest(".dpad");
    if (event.button !== 0 || !(dpad || buttonOf(target))) return;
    target.setPointerCapture(event.pointerId);
    readers.set(event.pointerId, (at) => (dpad ? directions(dpad, at) : buttonOf(root.elementFromPoint(at.x, at.y))));
    move(event);
  });
  listen("pointermove", move);
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) listen(type, lift);
  listen("contextmenu", (event) => readers.size > 0 && event.preventDefault());
  // A click with no pointer behind it comes from the keyboard or a screen reader.
  listen("click", (event) => {
    if (event.detail > 0) return;
    buttons.set("click", buttonOf(event.target as Element));
    buttons.set("click", 0);
  });
}

function buttonOf(element: Element | null): ButtonMask {
  const name = element?.closest<HTMLElement>("[data-button]")?.dataset.button;
  return name ? buttonMask(name as ButtonName) : 0;
}

function directions(dpad: Element, { x, y }: PointerEvent): ButtonMask {
  const { left, top, width, height } = dpad.getBoundingClientRect();
  const across = (x - left) / width - 0.5;
  const down = (y - top) / height - 0.5;
  const distance = Math.hypot(across, down);
  if (distance < DEAD_ZONE) return 0;
  const along = (offset: number, negative: ButtonName, positive: ButtonName): ButtonMask =>
    Math.abs(offset) > distance * DIRECTION_COSINE ? buttonMask(offset < 0 ? negative : positive) : 0;
  return along(across, "left", "right") | along(down, "up", "down");
}
