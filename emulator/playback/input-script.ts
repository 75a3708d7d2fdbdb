import { BUTTON_NAMES, type ButtonMask, type ButtonName, buttonMask } from "../board/buttons.ts";
import { InputError } from "../board/errors.ts";

/** Which buttons are down in each frame. */
export interface InputScript {
  buttonsAt(frame: number): ButtonMask;
}

/** Reads `10:a 20-40:right+up`. */
export function parseInputScript(text: string): InputScript {
  const holds = text
    .split(/\s+/)
    .filter(Boolean)
    .map((entry) => {
      const match = /^(\d+)(?:-(\d+))?:(.+)$/.exec(entry);
      const names = (match?.[3].split("+") ?? []) as ButtonName[];
      if (!match || !names.every((name) => BUTTON_NAMES.includes(name))) throw new InputError(`Bad input "${entry}".`);
      const buttons = names.reduce((mask, name) => mask | buttonMask(name), 0);
      return { first: Number(match[1]), last: Number(match[2] ?? match[1]), buttons };
    });
  return {
    buttonsAt: (frame) =>
      holds.reduce((mask, hold) => (frame >= hold.first && frame <= hold.last ? mask | hold.buttons : mask), 0),
  };
}
