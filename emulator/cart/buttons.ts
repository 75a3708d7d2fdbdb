import { BUTTON_NAMES, type ButtonMask } from "../board/buttons.ts";

export enum Button {
  down,
  left,
  right,
  up,
  a,
  b,
  menu,
  home,
}

export const BUTTON_DOWN: Button = Button.down;
export const BUTTON_LEFT: Button = Button.left;
export const BUTTON_RIGHT: Button = Button.right;
export const BUTTON_UP: Button = Button.up;
export const BUTTON_A: Button = Button.a;
export const BUTTON_B: Button = Button.b;
export const BUTTON_MENU: Button = Button.menu;
export const BUTTON_HOME: Button = Button.home;
export const BUTTON_C: Button = Button.menu;
export const BUTTON_D: Button = Button.home;

const JUST_RELEASED = 0xffff;
const LONGEST_HOLD = 0xfffe;

/** `gb.buttons`. Times are in frames. */
export class Buttons {
  /** For each button: 0 when up, the frames it has been down, or 0xFFFF on the frame after its release. */
  readonly states = new Uint16Array(BUTTON_NAMES.length);
  private down: ButtonMask = 0;

  /** The buttons are ready already. */
  begin(): void {}

  /** Counts one frame with these buttons down. The machine calls this before `loop`. */
  startFrame(down: ButtonMask): void {
    this.down = down;
    this.update();
  }

  /** Reads the buttons once more, which counts as another frame for each of them. */
  update(): void {
    const { states, down } = this;
    for (let button = 0; button < states.length; button++) {
      const frames = states[button] === JUST_RELEASED ? 0 : states[button];
      if (down & (1 << button)) states[button] = Math.min(frames + 1, LONGEST_HOLD);
      else states[button] = frames > 0 ? JUST_RELEASED : 0;
    }
  }

  /** True on the first frame down. */
  pressed(button: Button): boolean {
    return this.stateOf(button) === 1;
  }

  /** True on the first frame up. */
  released(button: Button): boolean {
    return this.stateOf(button) === JUST_RELEASED;
  }

  /** True once, `time` frames after the press. */
  held(button: Button, time: number): boolean {
    return this.timeHeld(button) === time + 1;
  }

  /** True on the press and then every `period` frames; with 0 or 1, on every frame down. */
  repeat(button: Button, period: number = 0): boolean {
    const frames = this.timeHeld(button);
    return frames > 0 && (period <= 1 || frames % period === 1);
  }

  timeHeld(button: Button): number {
    const state = this.stateOf(button);
    return state === JUST_RELEASED ? 0 : state;
  }

  private stateOf(button: Button): number {
    return this.states[button] ?? refuseButton(button);
  }
}

function refuseButton(button: unknown): never {
  const names = BUTTON_NAMES.join(", Button.");
  throw new TypeError(
    `${JSON.stringify(button)} is not a button. Import Button from "gbmeta", and use Button.${names}.`,
  );
}
