import { BUTTON_NAMES, type ButtonMask } from "../board/buttons.ts";

/** One entry of an input script: buttons that are down from one frame to another, both included. */
export interface Hold {
  first: number;
  last: number;
  buttons: ButtonMask;
}

/** The presses in a log whose item 0 is frame 1. Buttons that go down and up together share a hold. */
export function holdsOf(log: ArrayLike<ButtonMask>): Hold[] {
  const holds: Hold[] = [];
  for (let start = 0; start < log.length; start++) {
    let down = log[start] & ~(start > 0 ? log[start - 1] : 0);
    for (let end = start + 1; down !== 0; end++) {
      const released = end < log.length ? down & ~log[end] : down;
      if (released !== 0) holds.push({ first: start + 1, last: end, buttons: released });
      down &= ~released;
    }
  }
  return holds;
}

/** The log of so many frames that holds make. */
export function inputsOf(holds: readonly Hold[], frames: number): Uint8Array {
  const log = new Uint8Array(frames);
  for (const { first, last, buttons } of holds) {
    for (let index = first - 1; index < Math.min(last, frames); index++) log[index] |= buttons;
  }
  return log;
}

/** Such as `right+a`. */
export function formatButtons(buttons: ButtonMask): string {
  return BUTTON_NAMES.filter((_, bit) => buttons & (1 << bit)).join("+");
}

/** Writes holds as an input script. */
export function formatHolds(holds: readonly Hold[]): string {
  return holds
    .map(({ first, last, buttons }) => `${first === last ? first : `${first}-${last}`}:${formatButtons(buttons)}`)
    .join(" ");
}

/** The script that plays a log back. Item 0 of the log is frame 1. */
export function formatInputScript(log: ArrayLike<ButtonMask>): string {
  return formatHolds(holdsOf(log));
}
