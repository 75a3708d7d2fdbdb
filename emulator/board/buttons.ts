/** The buttons, in the order of their bits in the console's shift register. */
export const BUTTON_NAMES = ["down", "left", "right", "up", "a", "b", "menu", "home"] as const;

export type ButtonName = (typeof BUTTON_NAMES)[number];

/** A set of buttons: bit n stands for `BUTTON_NAMES[n]`, and is 1 while that button is down. */
export type ButtonMask = number;

export function buttonMask(name: ButtonName): ButtonMask {
  return 1 << BUTTON_NAMES.indexOf(name);
}
