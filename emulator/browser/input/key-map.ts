import { BUTTON_NAMES, type ButtonMask, type ButtonName, buttonMask } from "../../board/buttons.ts";
import { Model } from "../state/model.ts";
import { Preference } from "../state/preferences.ts";

/** Keys are named by their place on the keyboard, as in `KeyboardEvent.code`. */
type Bindings = Record<ButtonName, string[]>;

const DEFAULT_BINDINGS: Bindings = {
  up: ["ArrowUp", "KeyW"],
  down: ["ArrowDown", "KeyS"],
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  a: ["KeyX", "KeyJ", "Space"],
  b: ["KeyZ", "KeyK"],
  menu: ["Enter", "KeyU"],
  home: ["KeyH", "KeyI"],
};

const ARROWS: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };

interface KeyboardLayouts {
  keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
}

/** Which keys press which button. */
class KeyMap extends Model {
  private readonly bindings = new Preference("keys", DEFAULT_BINDINGS);
  private layout: ReadonlyMap<string, string> | undefined;

  constructor() {
    super();
    addEventListener("storage", () => {
      this.bindings.refresh();
      this.changed();
    });
    // Where the layout is kept from us, keys go by their names on an American keyboard.
    (navigator as KeyboardLayouts).keyboard?.getLayoutMap().then(
      (layout) => {
        this.layout = layout;
        this.changed();
      },
      () => {},
    );
  }

  keysOf(button: ButtonName): readonly string[] {
    return this.bindings.value[button];
  }

  buttonFor(code: string): ButtonMask {
    const button = BUTTON_NAMES.find((name) => this.keysOf(name).includes(code));
    return button ? buttonMask(button) : 0;
  }

  /** Gives a key to one button, or to none. */
  bind(code: string, button?: ButtonName): void {
    const bindings = { ...this.bindings.value };
    for (const name of BUTTON_NAMES) bindings[name] = bindings[name].filter((other) => other !== code);
    if (button) bindings[button].unshift(code);
    this.bindings.value = bindings;
    this.changed();
  }

  reset(): void {
    this.bindings.value = DEFAULT_BINDINGS;
    this.changed();
  }

  /** What is printed on the key. */
  labelOf(code: string): string {
    return ARROWS[code] ?? (this.layout?.get(code)?.trim().toUpperCase() || code.replace(/^Key|^Digit/, ""));
  }
}

/** One for all the players on a page. */
export const keyMap = new KeyMap();
