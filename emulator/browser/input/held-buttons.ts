import type { ButtonMask } from "../../board/buttons.ts";

/** The buttons that are down. Each key, finger and pad is a source of its own, so none releases another's. */
export class HeldButtons {
  held: ButtonMask = 0;
  private readonly sources = new Map<string, ButtonMask>();

  constructor(private readonly onChange: (held: ButtonMask) => void) {}

  set(source: string, buttons: ButtonMask): void {
    if (buttons === 0) this.sources.delete(source);
    else this.sources.set(source, buttons);
    const held = [...this.sources.values()].reduce((all, more) => all | more, 0);
    if (held === this.held) return;
    this.held = held;
    this.onChange(held);
  }

  /** Releases each source whose name starts with `kind`. */
  release(kind: string = ""): void {
    for (const source of this.sources.keys()) if (source.startsWith(kind)) this.set(source, 0);
  }
}
