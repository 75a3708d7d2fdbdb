import { Button, type Gamebuino } from "gbmeta";

const FRICTION = 0.9;
const SLOWEST_SPEED = 0.5;

/** Motion along one axis, with the console's arithmetic: a float32 speed and a signed byte for the position. */
class Axis {
  offset = 0;
  speed = 0;

  /** One frame under a push of -1, 0 or 1. */
  advance(push: number): void {
    const pushed = Math.fround(this.speed + push);
    this.offset = (Math.fround(this.offset + pushed) << 24) >> 24;
    const slowed = Math.fround(pushed * FRICTION);
    this.speed = Math.abs(slowed) < SLOWEST_SPEED ? 0 : slowed;
  }
}

/** The ball stays in the middle of the screen, and rolls by scrolling the floor. */
export class Rolling {
  readonly horizontal = new Axis();
  readonly vertical = new Axis();

  get x(): number {
    return this.horizontal.offset;
  }

  get y(): number {
    return this.vertical.offset;
  }

  update({ buttons }: Gamebuino): void {
    this.horizontal.advance(buttons.repeat(Button.right, 0) ? 1 : buttons.repeat(Button.left, 0) ? -1 : 0);
    this.vertical.advance(buttons.repeat(Button.down, 0) ? 1 : buttons.repeat(Button.up, 0) ? -1 : 0);
  }
}
