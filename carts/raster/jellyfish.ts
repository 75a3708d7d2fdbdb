import {
  Animation,
  Button,
  constrain,
  type Gamebuino,
  type Renderable,
  SCREEN_HEIGHT,
  SCREEN_WIDTH,
  SpriteSheet,
  sliceSurface,
} from "gbmeta";
import jellyfish from "./jellyfish.png";

const SHEET = new SpriteSheet(jellyfish, { width: 40, height: 56 });
const PULSE = new Animation({ frames: [...Array(SHEET.frameCount).keys()], frameMs: 100 });

/** Its picture has an alpha channel, so it is blended with whatever was drawn before it. */
export class Jellyfish implements Renderable {
  private x = 60;
  private y = 30;
  private lift = 0;
  private frame = 0;

  update(gb: Gamebuino): void {
    const held = (button: Button): number => (gb.buttons.repeat(button, 0) ? 1 : 0);
    this.x = constrain(this.x + held(Button.right) - held(Button.left), 0, SCREEN_WIDTH - SHEET.width);
    this.y = constrain(this.y + held(Button.down) - held(Button.up), 0, SCREEN_HEIGHT - SHEET.height);
    this.frame = PULSE.frameAt(gb.millis());
    this.lift = 4 * Math.sin((2 * Math.PI * gb.millis()) / PULSE.durationMs);
  }

  draw(sliceY: number, _sliceHeight: number, buffer: Uint16Array): void {
    SHEET.draw(sliceSurface(buffer, sliceY), this.x, this.y + this.lift, this.frame);
  }
}
