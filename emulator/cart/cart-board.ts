import { Random } from "../../core/random.ts";
import { Clock, CYCLES_PER_MS } from "../board/clock.ts";
import { Lights } from "../board/lights.ts";
import type { MachineOptions } from "../board/machine.ts";
import { type DmaObserver, SliceDma } from "../board/slice-dma.ts";
import { Speaker } from "../board/speaker.ts";
import { St7735 } from "../board/st7735.ts";
import { CartCard, cartFolder } from "./cart-card.ts";
import { DrawingState } from "./graphics/drawing-state.ts";
import { Mixer } from "./sound/mixer.ts";

/** The console's parts as one cart sees them, and the frame that they are in. */
export class CartBoard {
  readonly clock = new Clock();
  readonly lights = new Lights();
  readonly speaker = new Speaker();
  readonly drawing: DrawingState = new DrawingState(this);
  readonly dma: SliceDma;
  readonly mixer: Mixer;
  readonly card: CartCard;
  /** Behind both `gb.random` and `Math.random`. */
  readonly random: Random;
  /** The frame being run, or the last one; 0 during `setup`. */
  frame = 0;
  frameStartCycle = 0;
  /** How long the last frame's transfers took. */
  busyMs = 0;
  private latestMs = 0;
  private readonly warned = new Set<string>();

  constructor(
    readonly options: MachineOptions,
    cartName: string,
    readonly panel: St7735 = new St7735(),
  ) {
    this.panel.wake();
    this.dma = new SliceDma(this.clock, this.panel, this.observeDma());
    this.mixer = new Mixer(options.sound ? this.speaker : undefined);
    this.card = new CartCard(options.folder ?? cartFolder(cartName, options.card), options.card);
    this.random = new Random(options.seed ?? 0);
  }

  /** The time as a cart reads it. A frame starts on time even after an overrun, but this never runs back. */
  get nowMs(): number {
    this.latestMs = Math.max(this.latestMs, this.clock.ms);
    return this.latestMs;
  }

  /** Tells the host of a problem on the first frame that has it; `kind` tells one problem from another. */
  warn(kind: string, problem: string): void {
    if (this.warned.has(kind)) return;
    this.warned.add(kind);
    this.options.onWarning?.(`${this.frame > 0 ? `frame ${this.frame}` : "setup"}: ${problem}`);
  }

  private observeDma(): DmaObserver {
    const { checkDma, compareBytes, onTransfer } = this.options;
    const observer: DmaObserver = { compareBytes };
    if (typeof checkDma === "function") observer.wantsCheck = checkDma;
    if (checkDma) {
      observer.onMisuse = (firstRow, lastRow) =>
        this.warn(
          `misuse ${firstRow >> 3}`,
          `rows ${firstRow}-${lastRow} were damaged: their buffer was written to while the DMA was sending it. ` +
            "Call gb.tft.waitForTransfers() before reusing a buffer.",
        );
    }
    if (onTransfer) {
      observer.onTransfer = (transfer) => {
        const frameStartMs = this.frameStartCycle / CYCLES_PER_MS;
        onTransfer({ ...transfer, startMs: transfer.startMs - frameStartMs, endMs: transfer.endMs - frameStartMs });
      };
    }
    return observer;
  }
}
