import { Flip, type Renderable, SCREEN_WIDTH, type SpriteSheet, sliceSurface, wrap } from "gbmeta";
import { SPECIES } from "./species.ts";

const SHALLOWEST = 10;
const DEEPEST = 96;

/** A fish that starts at a random place, and swims off one side of the screen and in at the other. */
export class Fish implements Renderable {
  private readonly sheet: SpriteSheet;
  private x = between(0, SCREEN_WIDTH - 16);
  private readonly y = between(SHALLOWEST, DEEPEST);
  private readonly speed = between(0.1, 0.4) * (Math.random() < 0.5 ? -1 : 1);

  constructor(number: number) {
    this.sheet = SPECIES[number % SPECIES.length];
  }

  update(): void {
    const { width } = this.sheet;
    this.x = wrap(this.x + this.speed + width, SCREEN_WIDTH + width) - width;
  }

  draw(sliceY: number, _sliceHeight: number, buffer: Uint16Array): void {
    this.sheet.draw(sliceSurface(buffer, sliceY), this.x, this.y, 0, this.speed < 0 ? Flip.horizontal : Flip.none);
  }
}

function between(low: number, high: number): number {
  return low + Math.random() * (high - low);
}
