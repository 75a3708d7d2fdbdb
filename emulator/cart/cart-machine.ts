import type { ButtonMask } from "../board/buttons.ts";
import type { CardFollower, CardOverlay } from "../board/card.ts";
import { CYCLES_PER_MS, CYCLES_PER_SECOND } from "../board/clock.ts";
import { GameFailure, InputError } from "../board/errors.ts";
import type { Machine, MachineOptions } from "../board/machine.ts";
import type { St7735 } from "../board/st7735.ts";
import { CartBoard } from "./cart-board.ts";
import { type CartFactory, type CartModule, createScope } from "./cart-scope.ts";
import { Gamebuino } from "./gamebuino.ts";
import { showLights } from "./light-chain.ts";
import { SETTING_NEOPIXELS_INTENSITY } from "./save/settings.ts";

export interface CartProgram {
  name: string;
  /** The cart's main file, for messages. */
  entry: string;
  factory: CartFactory;
  /** Finds the place in the cart's source that an error came from, as lines to show under the message. */
  locate?(error: unknown): string | undefined;
}

/** Runs a cart on the board. A frame is one call of `loop` and its transfers. */
export class CartMachine implements Machine {
  frame = 0;
  readonly exports: object;
  protected readonly board: CartBoard;
  private readonly gb: Gamebuino;
  private readonly lightLevel: number;
  private readonly loop: (gb: Gamebuino) => unknown;

  constructor(
    private readonly program: CartProgram,
    options: MachineOptions = {},
    panel?: St7735,
  ) {
    this.board = new CartBoard(options, program.name, panel);
    this.board.drawing.activate();
    this.gb = new Gamebuino(this.board);
    this.lightLevel = this.gb.settings.get(SETTING_NEOPIXELS_INTENSITY);
    let cart: CartModule = {};
    this.enter(() => {
      cart = program.factory(createScope(this.board, this.gb));
    });
    if (typeof cart.loop !== "function") {
      throw new InputError(`${program.entry} has no loop. Add: export function loop(gb: Gamebuino): void { ... }`);
    }
    this.loop = cart.loop;
    this.exports = cart;
    if (cart.setup) this.enter(cart.setup);
    this.board.dma.wait();
  }

  step(buttons: ButtonMask): number {
    const { board, gb } = this;
    board.frame = this.frame + 1;
    board.clock.state.cycles = board.frameStartCycle;
    board.drawing.activate();
    gb.buttons.startFrame(buttons);
    if (gb.gui.isOpen) {
      this.enter(() => gb.gui.updateDialog());
    } else {
      this.enter(this.loop);
      gb.gui.updatePopup();
      gb.updateDisplay();
    }
    showLights(gb.lights.surface, this.lightLevel, board.lights);
    board.dma.wait();
    const durationMs = 1000 / gb.getFrameRate();
    board.busyMs = (board.clock.state.cycles - board.frameStartCycle) / CYCLES_PER_MS;
    this.reportOverrun(durationMs);
    board.frameStartCycle += CYCLES_PER_SECOND / gb.getFrameRate();
    board.mixer.playFrame(gb.getTimePerFrame(), board.frameStartCycle);
    this.frame++;
    return durationMs;
  }

  readScreen(target?: Uint16Array): Uint16Array {
    return this.board.panel.readScreen(target);
  }

  peekScreen(): Uint16Array | undefined {
    return this.board.panel.peekScreen();
  }

  readLights(): Uint8Array {
    return this.board.lights.state.rgb.slice();
  }

  takeSound(): Int16Array {
    const { options, speaker, frameStartCycle } = this.board;
    return options.sound ? speaker.take(frameStartCycle) : new Int16Array(0);
  }

  get cardRevision(): number {
    return this.board.card.revision;
  }

  readCardChanges(): CardOverlay {
    return this.board.card.readChanges();
  }

  followCard(): CardFollower {
    const { card } = this.board;
    // What a cart's setup writes is a save like any other.
    return card.follow(this.frame === 0 ? 0 : card.revision);
  }

  /** Runs the cart's own code, and turns what it throws into a failure that says where. */
  private enter(code: (gb: Gamebuino) => unknown): void {
    try {
      const result = code(this.gb);
      if (result instanceof Promise) {
        result.catch(() => {});
        throw new Error("setup and loop cannot be async: nothing in a cart waits.");
      }
    } catch (error) {
      if (error instanceof InputError) throw error;
      const { frame } = this.board;
      const when = frame > 0 ? `in frame ${frame}` : "while starting, before frame 1";
      const place = this.program.locate?.(error);
      throw new GameFailure(`${this.program.entry} crashed ${when}: ${error}${place ? `\n${place}` : ""}`, frame);
    }
  }

  private reportOverrun(durationMs: number): void {
    const { board } = this;
    const { busyMs } = board;
    if (busyMs <= durationMs) return;
    board.warn(
      "overrun",
      `its transfers take ${busyMs.toFixed(2)} ms, which overruns the frame's ${durationMs.toFixed(2)} ms. ` +
        "A console would slow down: send fewer pixels or lower the frame rate.",
    );
  }
}
