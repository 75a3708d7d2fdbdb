import { constrain } from "../arithmetic.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../screen.ts";

export interface Point {
  x: number;
  y: number;
}

export const ORIGIN: Readonly<Point> = { x: 0, y: 0 };

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A window on a world. `x` and `y` are the world pixel at the screen's top left: draw at `position - camera`. */
export class Camera implements Point {
  x = 0;
  y = 0;

  /** `view` is what the camera fills, such as `{ width: 80, height: 64 }` for the default display. */
  constructor(private readonly view: Size = { width: SCREEN_WIDTH, height: SCREEN_HEIGHT }) {}

  /** Puts `target` in the middle of the view, or as near to it as shows nothing outside `world`. */
  follow(target: Readonly<Point>, world: Size): void {
    this.x = followAxis(target.x, this.view.width, world.width);
    this.y = followAxis(target.y, this.view.height, world.height);
  }
}

/** A world smaller than the view gives 0. */
function followAxis(target: number, view: number, world: number): number {
  return constrain(Math.floor(target - view / 2), 0, world - view) || 0;
}
