import { CYCLES_PER_MS } from "../../board/clock.ts";
import type { PanelTransfer } from "../../board/machine.ts";
import { RAMWR, type St7735 } from "../../board/st7735.ts";

/** When the DMA has read a whole block, this much of it is still inside the SERCOM. */
const BYTES_IN_FLIGHT = 2;

/** Passes data on to the panel, and reports each DMA block of pixels once its last byte is there. */
export class TransferLog {
  private ending?: PanelTransfer;
  private bytesLeft = 0;

  /** Reported times count from reset. */
  constructor(
    private readonly panel: St7735,
    private readonly report: (transfer: PanelTransfer) => void,
  ) {}

  expectEnd(bytes: number, startCycle: number, endCycle: number): void {
    const { command, left, right, top, bottom } = this.panel.state;
    if (command !== RAMWR) return;
    // The cursor wraps round the window, so looking back is looking nearly a whole number of windows ahead.
    const windowPixels = Math.max((right - left + 1) * (bottom - top + 1), 1);
    const pixelsBack = Math.max((bytes >> 1) - 1, 0);
    this.bytesLeft = BYTES_IN_FLIGHT;
    this.ending = {
      startMs: startCycle / CYCLES_PER_MS,
      endMs: endCycle / CYCLES_PER_MS,
      firstRow: this.panel.rowAhead(windowPixels - (pixelsBack % windowPixels)),
      lastRow: this.panel.rowAhead(0),
      bytes,
    };
  }

  writeBlock(bytes: Uint8Array, start: number, end: number): void {
    const { panel, ending } = this;
    const split = ending ? Math.min(start + this.bytesLeft, end) : start;
    panel.writeBlock(bytes, start, split);
    this.bytesLeft -= split - start;
    if (ending && this.bytesLeft === 0) {
      this.ending = undefined;
      this.report(ending);
    }
    panel.writeBlock(bytes, split, end);
  }
}
