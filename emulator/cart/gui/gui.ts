import { Button, type Buttons } from "../buttons.ts";
import type { CartBoard } from "../cart-board.ts";
import { Color } from "../graphics/colors.ts";
import type { Display } from "../graphics/display.ts";
import { DrawingState } from "../graphics/drawing-state.ts";
import type { Graphics } from "../graphics/graphics.ts";
import { Image } from "../graphics/image.ts";
import type { Tft } from "../graphics/tft.ts";
import type { Language, Translatable } from "../language.ts";
import type { Sound } from "../sound/sound.ts";
import { DIALOG_HEIGHT, DIALOG_WIDTH, type Dialog } from "./dialog.ts";
import { Keyboard } from "./keyboard.ts";
import { Menu } from "./menu.ts";

/** A popup is 8 pixels high, and slides by one a frame. */
const SLIDE_FRAMES = 8;
const BLINK_FRAMES = 4;

/** The parts of `gb` that dialogs use. */
interface GuiParts {
  readonly buttons: Buttons;
  readonly display: Display;
  readonly language: Language;
  readonly sound: Sound;
  readonly tft: Tft;
}

/** `gb.gui`. Nothing blocks in a cart, so a dialog runs in place of `loop`, and answers through a callback. */
export class Gui {
  /** The first is the one that shows. */
  private readonly dialogs: Dialog[] = [];
  /** Dialogs draw here, which leaves the display's picture and mode as they are. */
  private screen: Image | undefined;
  /** Letting go of the A that opened a dialog must not answer it. */
  private pressedA = false;
  private banner = { text: "", age: 0, framesLeft: 0 };

  constructor(
    private readonly gb: GuiParts,
    private readonly board: CartBoard,
  ) {}

  /** Slides a line of text in at the bottom of the screen, and out again after `frames`. */
  popup(text: Translatable, frames: number): void {
    this.banner = { text: this.gb.language.get(text), age: 0, framesLeft: (frames | 0) + 2 * SLIDE_FRAMES };
  }

  menu(title: Translatable, items: readonly Translatable[], onChoose: (index: number) => unknown): void {
    const { language } = this.gb;
    if (items.length === 0) throw new RangeError("A menu needs at least one item.");
    const labels = items.map((item) => language.get(item));
    this.open(new Menu(language.get(title), labels, onChoose), onChoose);
  }

  /** `text` is offered in grey, and is the answer unless the player types another. */
  keyboard(title: Translatable, text: string, maxLength: number, onDone: (text: string) => unknown): void {
    this.open(new Keyboard(this.gb.language.get(title), text, maxLength, onDone), onDone);
  }

  /** Whether a menu or keyboard is waiting for its answer. */
  get isOpen(): boolean {
    return this.dialogs.length > 0;
  }

  /** The machine calls this in place of `loop` while a dialog is open. Returns what the callback does. */
  updateDialog(): unknown {
    const { buttons, sound } = this.gb;
    const [dialog] = this.dialogs;
    this.pressedA ||= buttons.pressed(Button.a);
    const answer = dialog.update(buttons, this.pressedA && buttons.released(Button.a), sound);
    this.keepingDrawingState(() => this.show(dialog));
    if (!answer) return undefined;
    this.dialogs.shift();
    this.pressedA = false;
    sound.playOK();
    return answer();
  }

  /** The machine calls this after `loop`. */
  updatePopup(): void {
    if (this.banner.framesLeft <= 0) return;
    const { display, tft } = this.gb;
    const onPanel = display.getBufferSize() === 0;
    this.keepingDrawingState(() => this.drawPopup(onPanel ? tft : display, onPanel ? 2 : display.fontSize));
  }

  private open(dialog: Dialog, callback: unknown): void {
    if (typeof callback !== "function") {
      throw new TypeError(
        "Nothing in a cart waits for an answer: give menu or keyboard a callback as the last argument.",
      );
    }
    this.dialogs.push(dialog);
  }

  private show(dialog: Dialog): void {
    const { board } = this;
    board.drawing.restore(new DrawingState(board).snapshot());
    this.screen ??= new Image(DIALOG_WIDTH, DIALOG_HEIGHT);
    this.screen.fill(Color.black);
    this.screen.setTextWrap(false);
    dialog.draw(this.screen, (board.frame & BLINK_FRAMES) !== 0);
    if (this.banner.framesLeft > 0) this.drawPopup(this.screen, 1);
    this.gb.tft.present(this.screen);
  }

  private drawPopup(target: Graphics, scale: number): void {
    const { banner } = this;
    const top = target.height() - Math.min(banner.age++, banner.framesLeft--, SLIDE_FRAMES) * scale;
    target.setColor(Color.brown);
    target.fillRect(0, top, target.width(), scale);
    target.setColor(Color.darkgray);
    target.fillRect(0, top + scale, target.width(), 7 * scale);
    target.setColor(Color.white);
    target.setFontSize(scale);
    target.print(1, top + 2 * scale, banner.text);
  }

  private keepingDrawingState(draw: () => void): void {
    const saved = this.board.drawing.snapshot();
    draw();
    this.board.drawing.restore(saved);
  }
}
