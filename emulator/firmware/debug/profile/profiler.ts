import { CYCLES_PER_MS } from "../../../board/clock.ts";
import { FrameProfile } from "../../../formats/frame-profile.ts";
import { BOOTLOADER_BYTES } from "../../bus/memory.ts";
import type { DebugMachine } from "../debug-machine.ts";
import type { LoadedProgram } from "../loaded-program.ts";
import { monitorOf } from "../monitor/monitor.ts";
import { FunctionMap } from "./function-map.ts";
import { TraceReader } from "./trace-reader.ts";

const maps = new WeakMap<Uint8Array, FunctionMap>();

/** Counts the exact cycles of each function, in the frames that it is attached for. */
export class Profiler {
  readonly profile = new FrameProfile(CYCLES_PER_MS / 1000);
  peakStackBytes = 0;
  peakHeapBytes = 0;
  private readonly reader = new TraceReader(this.profile);
  private machine: DebugMachine | undefined;
  private tracing: { program: LoadedProgram; stop(): void } | undefined;

  get interruptCycles(): number {
    return this.profile.totalBelow(this.reader.interrupts);
  }

  /** The machine may be at any frame. It takes the place of an earlier one. */
  attach(machine: DebugMachine): void {
    this.detach();
    this.machine = machine;
    this.start(machine);
  }

  detach(): void {
    this.tracing?.stop();
    this.tracing = this.machine = undefined;
  }

  /** Call it after each frame, a crashed one too. */
  endFrame(frame: number): void {
    const { reader, machine } = this;
    if (!machine) return;
    reader.chargeUntil(machine.console.processor.cycles);
    this.profile.addFrame(frame, reader.times);
    reader.times.fill(0);
    this.peakStackBytes = Math.max(this.peakStackBytes, machine.checks.peakStackBytes);
    this.peakHeapBytes = Math.max(this.peakHeapBytes, machine.checks.state.peakHeapBytes);
    // The game has handed over to the loader, or that to a game.
    if (machine.loaded !== this.tracing?.program) this.start(machine);
  }

  private start({ console: { processor }, loaded }: DebugMachine): void {
    const map = mapOf(loaded);
    this.reader.start(map, loaded.unwind(processor.registers), processor.cycles);
    this.tracing = {
      program: loaded,
      stop: monitorOf(processor).startTrace(map.zones, (entries) => this.reader.read(entries)),
    };
  }
}

function mapOf(program: LoadedProgram): FunctionMap {
  const { code, image } = program;
  const range = { start: BOOTLOADER_BYTES, end: BOOTLOADER_BYTES + image.length };
  const map = maps.get(image) ?? program.using((symbols) => new FunctionMap(code, range, symbols));
  maps.set(image, map);
  return map;
}
