import { constrain, wrap } from "../../../core/arithmetic.ts";
import { Button, type Buttons } from "../buttons.ts";
import { Color } from "../graphics/colors.ts";
import type { Image } from "../graphics/image.ts";
import type { Sound } from "../sound/sound.ts";
import { DIALOG_WIDTH, type Dialog, drawBox, drawCursor, REPEAT_FRAMES, ROW_PITCH } from "./dialog.ts";

const FIRST_ROW_Y = 10;
/** Whole rows on the screen. Part of another shows under them. */
const ROWS_SHOWN = 6;

/** A list to choose from, which scrolls and wraps round. */
export class Menu implements Dialog {
  private choice = 0;
  private topRow = 0;
  private scroll = 0;

  constructor(
    private readonly title: string,
    private readonly items: readonly string[],
    private readonly onChoose: (index: number) => unknown,
  ) {}

  update(buttons: Buttons, confirmed: boolean, sound: Sound): (() => unknown) | undefined {
    if (confirmed) return () => this.onChoose(this.choice);
    const move = Number(buttons.repeat(Button.down, REPEAT_FRAMES)) - Number(buttons.repeat(Button.up, REPEAT_FRAMES));
    if (move) sound.playTick();
    this.choice = wrap(this.choice + move, this.items.length);
    this.topRow = constrain(this.topRow, Math.max(this.choice - ROWS_SHOWN + 1, 0), this.choice - 1);
    const distance = this.topRow * ROW_PITCH - this.scroll;
    this.scroll += distance - Math.trunc(distance / 2);
    return undefined;
  }

  draw(screen: Image, cursorShows: boolean): void {
    const yOf = (row: number): number => FIRST_ROW_Y + row * ROW_PITCH - this.scroll;
    const first = Math.floor(this.scroll / ROW_PITCH);
    for (const [place, item] of this.items.slice(first, first + ROWS_SHOWN + 2).entries()) {
      drawBox(screen, 1, yOf(first + place), DIALOG_WIDTH - 2, item);
    }
    if (cursorShows) drawCursor(screen, 1, yOf(this.choice), DIALOG_WIDTH - 2);
    screen.setColor(Color.black);
    screen.fillRect(0, 0, DIALOG_WIDTH, ROW_PITCH);
    drawBox(screen, 0, 0, DIALOG_WIDTH, this.title);
  }
}
