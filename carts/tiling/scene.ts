import { ColorMode, type Gamebuino, type Renderable, SliceRenderer } from "gbmeta";
import { ball } from "./ball.ts";
import type { Scroll } from "./floor.ts";
import { Rolling } from "./rolling.ts";

export interface Scene {
  setup(gb: Gamebuino): void;
  loop(gb: Gamebuino): void;
}

/** The ball rolling over a floor, drawn in slices straight to the panel. */
export function createScene(createFloor: (scroll: Scroll) => Renderable): Scene {
  const rolling = new Rolling();
  const renderer = new SliceRenderer();
  renderer.subscribe(createFloor(rolling));
  renderer.subscribe(ball);
  return {
    setup(gb: Gamebuino): void {
      gb.display.init(0, 0, ColorMode.rgb565);
    },
    loop(gb: Gamebuino): void {
      rolling.update(gb);
      renderer.render(gb.tft);
    },
  };
}
