import type { ButtonMask } from "../../board/buttons.ts";
import type { Player } from "../player/player.ts";
import { listenToGamepads } from "./gamepads.ts";
import { claimKeys, type KeyClaimant, keyOwner } from "./key-owner.ts";
import { listenToKeyboard } from "./keyboard.ts";

/** Connects a player to the keyboard, the gamepads and the page's comings and goings, until `signal` aborts. */
export function listenToUser(element: KeyClaimant, player: Player, signal: AbortSignal): void {
  const { buttons, sound } = player;
  claimKeys(element, signal);
  listenToKeyboard(element, buttons, signal);
  const holdOnPads = (held: ButtonMask): void => {
    if (held & ~buttons.held) sound.wake();
    buttons.set("pads", held);
  };
  listenToGamepads(() => document.hasFocus() && keyOwner() === element, holdOnPads, signal);
  // A finger is lifted before it gives the focus, so the player also hears what is aimed at it.
  for (const gesture of ["keydown", "pointerup"]) {
    element.addEventListener(gesture, () => sound.wake(), { signal });
    addEventListener(gesture, () => keyOwner() === element && sound.wake(), { signal, capture: true });
  }
  const onVisibilityChange = (): void => {
    buttons.release();
    player.keepPace();
  };
  addEventListener("blur", () => buttons.release(), { signal });
  document.addEventListener("visibilitychange", onVisibilityChange, { signal });
  signal.addEventListener("abort", () => buttons.release());
}
