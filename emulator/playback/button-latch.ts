import { BUTTON_NAMES, type ButtonMask } from "../board/buttons.ts";

/** Presses faster than the game reads are dropped past this many changes, so that input never lags far behind. */
const MAX_WAITING_CHANGES = 4;

/** Turns buttons that change at any moment into one reading a frame. Even the shortest press or release gets one. */
export class ButtonLatch {
  private held: ButtonMask = 0;
  private reading: ButtonMask = 0;
  private readonly waitingChanges = new Uint8Array(BUTTON_NAMES.length);

  hold(buttons: ButtonMask): void {
    const changed = buttons ^ this.held;
    this.held = buttons;
    this.waitingChanges.forEach((count, button) => {
      if (changed & (1 << button)) this.waitingChanges[button] = count < MAX_WAITING_CHANGES ? count + 1 : count - 1;
    });
  }

  /** The buttons for the next frame. */
  read(): ButtonMask {
    this.waitingChanges.forEach((count, button) => {
      if (count === 0) return;
      this.waitingChanges[button]--;
      this.reading ^= 1 << button;
    });
    return this.reading;
  }

  /** Forgets the taps that no frame has read. */
  settle(): void {
    this.waitingChanges.fill(0);
    this.reading = this.held;
  }
}
