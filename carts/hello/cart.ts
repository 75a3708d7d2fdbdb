// Fly the saucer with the D-pad. `loop` runs 25 times a second, on a display of 80x64 pixels.
import { Button, Color, constrain, type Gamebuino, wrap } from "gbmeta";
import pilot from "./pilot.png";

// A scenario can check whatever is exported.
export let x = 30;
export let y = 30;

export function loop(gb: Gamebuino): void {
  const held = (button: Button): number => (gb.buttons.repeat(button, 0) ? 1 : 0);
  x = constrain(x + held(Button.right) - held(Button.left), 0, 80 - pilot.width());
  y = constrain(y + held(Button.down) - held(Button.up), 0, 64 - pilot.height());

  gb.display.clear(Color.darkblue);
  for (let star = 0; star < 21; star++) {
    gb.display.drawPixel(wrap(star * star * 7 - (gb.frameCount * (1 + (star % 3))) / 4, 80), star * 3, Color.beige);
  }
  gb.display.setColor(Color.yellow);
  gb.display.print(15, 9, "HELLO, WORLD!");
  gb.display.drawImage(x, y + Math.round(Math.sin(gb.frameCount / 5)), pilot);
}
