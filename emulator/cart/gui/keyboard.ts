import { wrap } from "../../../core/arithmetic.ts";
import { Button, type Buttons } from "../buttons.ts";
import { Color } from "../graphics/colors.ts";
import type { Image } from "../graphics/image.ts";
import type { Sound } from "../sound/sound.ts";
import { DIALOG_WIDTH, type Dialog, drawBox, drawCursor, REPEAT_FRAMES, ROW_PITCH } from "./dialog.ts";

const COLUMNS = 13;
const COLUMN_PITCH = 6;
const FIRST_ROW_Y = 24;
const TEXT_Y = 13;
const LETTER_PITCH = 4;
const LETTERS_SHOWN = 18;

const [ERASE, SHIFT, DONE] = ["←", "↑", "✓"];
const WIDE_LABELS: Record<string, string | undefined> = { [ERASE]: "←del", [SHIFT]: "↑a/A", [DONE]: " OK" };
/** A character for each column; a wide key repeats its own. */
const PAGES = [
  ["1234567890←←←", "qwertyuiop[]`", "asdfghjkl;'\\é", "zxcvbnm,./-=à", "↑↑↑       ✓✓✓"],
  ["!@#$%^&*()←←←", "QWERTYUIOP{}~", 'ASDFGHJKL:"|è', "ZXCVBNM<>?_+ç", "↑↑↑       ✓✓✓"],
];

/** An on-screen keyboard. A types the key under the cursor, B erases, and MENU changes page. */
export class Keyboard implements Dialog {
  private page = 0;
  private column = 6;
  private row = 2;
  private text = "";

  constructor(
    private readonly title: string,
    /** Shown in grey, and the answer unless something is typed. */
    private suggestion: string,
    private readonly maxLength: number,
    private readonly onDone: (text: string) => unknown,
  ) {}

  update(buttons: Buttons, confirmed: boolean, sound: Sound): (() => unknown) | undefined {
    const moved = (button: Button): boolean => buttons.repeat(button, REPEAT_FRAMES);
    const keys = PAGES[this.page][this.row];
    const key = keys[this.column];
    if (confirmed && key === DONE) return () => this.onDone(this.text || this.suggestion);
    if (confirmed) this.press(key, sound);
    if (buttons.released(Button.b)) this.press(ERASE, sound);
    if (buttons.released(Button.menu)) this.press(SHIFT, sound);
    if (moved(Button.left)) this.column = wrap(keys.indexOf(key) - 1, COLUMNS);
    if (moved(Button.right)) this.column = wrap(keys.lastIndexOf(key) + 1, COLUMNS);
    this.row = wrap(this.row + Number(moved(Button.down)) - Number(moved(Button.up)), PAGES[0].length);
    if (PAGES[this.page][this.row][this.column] !== key) sound.playTick();
    return undefined;
  }

  draw(screen: Image, cursorShows: boolean): void {
    drawBox(screen, 0, 0, DIALOG_WIDTH, this.title);
    const typed = this.text.slice(-LETTERS_SHOWN);
    screen.drawFastHLine(1 + typed.length * LETTER_PITCH, TEXT_Y + 6, LETTER_PITCH - 1);
    screen.setColor(typed ? Color.white : Color.darkgray);
    screen.print(1, TEXT_Y, typed || this.suggestion);
    for (const [row, keys] of PAGES[this.page].entries()) {
      for (const key of new Set(keys)) {
        const x = 1 + keys.indexOf(key) * COLUMN_PITCH;
        const y = FIRST_ROW_Y + row * ROW_PITCH;
        const width = (keys.lastIndexOf(key) + 1) * COLUMN_PITCH - x;
        const label = WIDE_LABELS[key];
        drawBox(screen, x, y, width, label ?? key, key === DONE ? Color.lightgreen : label ? Color.gray : Color.white);
        if (cursorShows && row === this.row && key === keys[this.column]) drawCursor(screen, x, y, width);
      }
    }
  }

  private press(key: string, sound: Sound): void {
    if (key === ERASE) {
      if (this.text) sound.playCancel();
      this.text = this.text.slice(0, -1);
    } else if (key === SHIFT) {
      this.page ^= 1;
    } else if (this.text.length < this.maxLength) {
      this.text += key;
      this.suggestion = "";
      sound.playOK();
    }
  }
}
