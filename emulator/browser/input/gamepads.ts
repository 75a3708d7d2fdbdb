import { type ButtonMask, type ButtonName, buttonMask } from "../../board/buttons.ts";

const POLL_MS = 8;
const DEAD_ZONE = 0.5;

/** By their numbers in the standard layout. Most other pads agree on the first ten. */
const PAD_BUTTONS: Record<number, ButtonName> = { 0: "a", 1: "b", 2: "b", 3: "a", 8: "home", 9: "menu" };
const STANDARD_BUTTONS: Record<number, ButtonName> = { ...PAD_BUTTONS, 12: "up", 13: "down", 14: "left", 15: "right" };
const STICK: readonly (readonly ButtonName[])[] = [
  ["left", "right"],
  ["up", "down"],
];

/** Keeps telling `hold` what all the connected pads hold, or nothing unless `isActive`, until `signal` aborts. */
export function listenToGamepads(
  isActive: () => boolean,
  hold: (buttons: ButtonMask) => void,
  signal: AbortSignal,
): void {
  const centredAxes = new Set<string>();
  const poll = (): void => {
    const pads = isActive() ? connectedPads() : [];
    hold(pads.reduce((all, pad) => all | readButtons(pad) | readStick(pad, centredAxes), 0));
  };
  const timer = setInterval(poll, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

function connectedPads(): Gamepad[] {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad !== null);
  } catch {
    // The page's policy forbids gamepads, or it is not a secure context.
    return [];
  }
}

function readButtons({ buttons, mapping }: Gamepad): ButtonMask {
  const names = mapping === "standard" ? STANDARD_BUTTONS : PAD_BUTTONS;
  return buttons.reduce(
    (held, { pressed }, index) => held | (pressed && names[index] ? buttonMask(names[index]) : 0),
    0,
  );
}

/** On an unknown pad an axis may be a trigger that rests at one end, so it counts once it has been centred. */
function readStick({ axes, mapping, index, id }: Gamepad, centredAxes: Set<string>): ButtonMask {
  return STICK.reduce((held, [negative, positive], axis) => {
    const name = `${index} ${id} ${axis}`;
    const value = axes[axis] ?? 0;
    if (Math.abs(value) < DEAD_ZONE) centredAxes.add(name);
    const pushed = Math.abs(value) >= DEAD_ZONE && (mapping === "standard" || centredAxes.has(name));
    return pushed ? held | buttonMask(value < 0 ? negative : positive) : held;
  }, 0);
}
