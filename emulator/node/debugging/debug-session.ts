import type { Readable, Writable } from "node:stream";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { ButtonMask } from "../../board/buttons.ts";
import { CYCLES_PER_MS } from "../../board/clock.ts";
import type { Game, MachineOptions } from "../../board/machine.ts";
import type { DebugMachine } from "../../firmware/debug/debug-machine.ts";
import { GdbServer } from "../../firmware/debug/gdb/gdb-server.ts";
import { TimeMachine } from "../../firmware/debug/gdb/time-machine.ts";
import { frameChecksum } from "../pictures/frame-checksum.ts";
import type { ScreenPage } from "./screen-page.ts";

/** A game that has fallen this far behind the clock does not hurry to catch up. */
const MAX_LAG_MS = 100;
const MONITOR_HELP =
  "monitor frame: the frame, cycle and picture's checksum. monitor stack: the stack, as reports give it.";

/** How a game starts, and what is pressed. */
export interface DebugRun {
  options: Pick<MachineOptions, "seed" | "card" | "folder" | "usb">;
  buttonsAt(frame: number): ButtonMask;
  /** The game stops once after this frame, if it is not 0. */
  lastFrame: number;
}

/** One connection of GDB, with a game of its own that is stopped at reset. */
export class DebugSession {
  readonly ended: Promise<void>;
  private readonly time: TimeMachine;
  private readonly server: GdbServer;
  private isRunning = false;
  private hasEnded = false;
  private stopAfterFrame: number;
  /** The wall clock less the game's. */
  private offsetMs = 0;

  constructor(
    game: Game,
    replay: DebugRun,
    input: Readable,
    output: Writable,
    private readonly page?: ScreenPage,
  ) {
    const early: string[] = [];
    const print = (text: string): void => {
      if (!this.server) early.push(text);
      else if (!this.time.isReplaying) this.server.print(text);
    };
    const onWarning = (text: string): void => print(`warning: ${text}\n`);
    const machine = game.start({ ...replay.options, onPrint: print, onWarning }) as DebugMachine;
    process.stderr.write(early.join(""));
    this.time = new TimeMachine(machine, (frame) => replay.buttonsAt(frame) | (page?.buttons.read() ?? 0));
    this.stopAfterFrame = replay.lastFrame || Number.POSITIVE_INFINITY;
    let end = (): void => {};
    this.ended = new Promise((resolve) => {
      end = () => {
        this.hasEnded = true;
        resolve();
      };
    });
    this.server = new GdbServer(this.time, {
      write: (text) => this.hasEnded || output.write(text, "latin1"),
      pause: (isNew) => this.pause(isNew),
      monitor: (command) => this.monitor(command),
      onStop: () => this.show(false),
      onEnd: end,
    });
    input.on("data", (bytes: Buffer) => this.server.link.receive(bytes.toString("latin1")));
    input.on("end", end).on("close", end);
    this.show(false);
  }

  look(): { screen: Uint16Array; status: string } {
    const { machine } = this.time;
    return {
      screen: machine.readScreen(),
      status: `${this.isRunning ? "Running" : "Stopped in GDB"}, in frame ${machine.frame + 1}`,
    };
  }

  /** With somebody watching the page, new frames take as long as on a console. */
  private async pause(isNew: boolean): Promise<string | undefined> {
    const { machine } = this.time;
    this.show(true);
    const aheadMs = machine.console.processor.cycles / CYCLES_PER_MS + this.offsetMs - performance.now();
    const isPaced = isNew && this.page?.isWatched && Math.abs(aheadMs) < MAX_LAG_MS;
    if (!isPaced) this.offsetMs -= aheadMs;
    await (isPaced && aheadMs > 0 ? setTimeout(aheadMs) : setImmediate());
    if (this.hasEnded) return "GDB has gone.";
    if (!isNew || machine.frame < this.stopAfterFrame) return undefined;
    this.stopAfterFrame = Number.POSITIVE_INFINITY;
    return `The run ends here, after frame ${machine.frame}. Continue to play on.`;
  }

  private show(isRunning: boolean): void {
    this.isRunning = isRunning;
    this.page?.refresh();
  }

  private monitor(command: string): string {
    const { machine, position } = this.time;
    if (command === "stack") return machine.debug.withStack(`In frame ${machine.frame + 1}:`);
    if (command !== "frame") return MONITOR_HELP;
    const counts = `${machine.console.processor.cycles} cycles, ${position} instructions`;
    return `${machine.frame} frames finished, ${counts}, crc32 ${frameChecksum(machine.readScreen())}`;
  }
}
