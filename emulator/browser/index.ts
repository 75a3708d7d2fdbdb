// What `import "gbmeta/player"` gives: the <gbmeta-player> element.
import { EmbeddedPlayer } from "./element/embedded-player.ts";
import { define } from "./ui/model-element.ts";

/** `<gbmeta-player>`. It sends `load` when its game has started, and `error` if it cannot, or stops later. */
export interface GbmetaPlayer extends HTMLElement {
  /** The address of a `.bin`, a `.zip`, or a page made by `gbmeta build`. */
  src: string | null;
  /** Seeds the game's randomness from its next start. Without it, each start draws its own. */
  seed: number | null;
  /** Shows the screen with no console around it. */
  bare: boolean;
  paused: boolean;
  /** In CSS pixels. The page's styles override them. */
  width: number | null;
  height: number | null;
  /** How many frames the game has run. */
  readonly frame: number;
  restart(): Promise<void>;
}

declare global {
  interface HTMLElementTagNameMap {
    "gbmeta-player": GbmetaPlayer;
  }
}

define("gbmeta-player", EmbeddedPlayer satisfies new () => GbmetaPlayer);
