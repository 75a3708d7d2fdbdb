import type { ButtonMask } from "../../board/buttons.ts";
import type { Player } from "../player/player.ts";
import { listenToGamepads } from "./gamepads.ts";
import { listenToKeyboard } from "./keyboard.ts";

/**
 * Connects a player to the keyboard, the gamepads and the page's comings and goings, until `signal` aborts.
 * It hears them while the focus is within `element`, or anywhere on the page if it is `alone` there.
 */
export function listenToUser(element: HTMLElement, alone: boolean, player: Player, signal: AbortSignal): void {
  const { buttons, sound } = player;
  const scope = alone ? document.documentElement : element;
  const isActive = (): boolean => document.hasFocus() && (alone || element.matches(":focus-within"));
  listenToKeyboard(scope, buttons, signal);
  const holdOnPads = (held: ButtonMask): void => {
    if (held & ~buttons.held) sound.wake();
    buttons.set("pads", held);
  };
  listenToGamepads(isActive, holdOnPads, signal);
  for (const gesture of ["keydown", "pointerup"]) scope.addEventListener(gesture, () => sound.wake(), { signal });
  const onVisibilityChange = (): void => {
    buttons.release();
    player.keepPace();
  };
  addEventListener("blur", () => buttons.release(), { signal });
  document.addEventListener("visibilitychange", onVisibilityChange, { signal });
  signal.addEventListener("abort", () => buttons.release());
}
