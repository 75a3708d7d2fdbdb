import type { MachineOptions, ScreenComparison } from "../board/machine.ts";
import { CartMachine, type CartProgram } from "./cart-machine.ts";
import { LendingPanel } from "./lending-panel.ts";

/** A cart's machine that is cheap to ask for `$still` and `$sound` after every frame. A built page has the plain one. */
export class WatchableMachine extends CartMachine {
  constructor(
    program: CartProgram,
    options?: MachineOptions,
    private readonly panel: LendingPanel = new LendingPanel(),
  ) {
    super(program, options, panel);
  }

  lendScreen(differ: ScreenComparison): Uint16Array | undefined {
    return this.panel.lendScreen(differ);
  }

  dropSilence(): boolean {
    return this.board.speaker.dropSilence(this.board.frameStartCycle);
  }
}
