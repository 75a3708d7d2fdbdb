import { BUTTON_NAMES } from "../../emulator/board/buttons.ts";
import { type Button, Buttons } from "../../emulator/cart/buttons.ts";
import { Collide } from "../../emulator/cart/collide.ts";
import { expectSame } from "./checking.ts";

interface ButtonsCase {
  times: number[];
  periods: number[];
  frames: {
    down: number;
    n?: number;
    pressed: number;
    released: number;
    timeHeld: number[];
    held: number[];
    repeat: number[];
  }[];
}

interface CollideCase {
  fn: keyof Collide;
  args: number[];
  result: boolean;
}

export function checkButtons({ times, periods, frames }: ButtonsCase): void {
  const buttons = new Buttons();
  const all = BUTTON_NAMES.map((_, button): Button => button);
  const maskOf = (test: (button: Button) => boolean): number =>
    all.filter(test).reduce((mask, button) => mask | (1 << button), 0);
  frames.forEach((frame, step) => {
    for (let i = 0; i < (frame.n ?? 1); i++) buttons.startFrame(frame.down);
    const actual = {
      pressed: maskOf((button) => buttons.pressed(button)),
      released: maskOf((button) => buttons.released(button)),
      timeHeld: all.map((button) => buttons.timeHeld(button)),
      held: times.map((time) => maskOf((button) => buttons.held(button, time))),
      repeat: periods.map((period) => maskOf((button) => buttons.repeat(button, period))),
    };
    for (const [name, value] of Object.entries(actual))
      expectSame(`${name} at step ${step + 1}`, value, Reflect.get(frame, name));
  });
}

export function checkCollide({ fn, args, result }: CollideCase): void {
  const collide = new Collide();
  expectSame(`${fn}(${args})`, Reflect.apply(collide[fn], collide, args), result);
}
