import type { Point } from "../../../../core/tiles/camera.ts";
import type { PanelTransfer } from "../../../board/machine.ts";
import { Model } from "../../state/model.ts";
import type { ShownFrame } from "../../worker/protocol.ts";
import type { Studio } from "../studio.ts";

/** What the user is looking at within a frame: one pixel, and one of its transfers. */
export class Inspector extends Model {
  pixel: Point = { x: 80, y: 64 };
  /** The screen after each transfer of `picture`'s frame. */
  private slices: { picture: ShownFrame | undefined; screens: Uint16Array[] } | undefined;

  constructor(readonly studio: Studio) {
    super();
    studio.addEventListener("change", () => this.changed());
  }

  get transfers(): readonly PanelTransfer[] {
    return this.studio.player.picture?.timing?.transfers ?? [];
  }

  /** The index of the transfer that the screen is stopped after, or -1 while it shows the whole frame. */
  get slice(): number {
    const { still } = this.studio.player;
    return (still && this.slices?.screens.indexOf(still)) ?? -1;
  }

  point(pixel: Point): void {
    this.pixel = pixel;
    this.changed();
  }

  showWholeFrame(): void {
    if (this.slice < 0) return;
    this.studio.player.still = undefined;
    this.studio.player.changed();
  }

  /** Pauses, and shows the screen as it was after this transfer. Any other number shows the whole frame. */
  async showSlice(index: number): Promise<void> {
    const { player } = this.studio;
    if (!player.paused || !this.slices || this.slices.picture !== player.picture) {
      player.setPaused(true);
      const screens = await this.studio.ask((thread) => thread.call("slices"));
      this.slices = screens && { picture: player.picture, screens };
    }
    player.still = this.slices?.screens[index];
    player.changed();
  }
}
