// Drives wasm-gamebuino without its JavaScript glue. The offsets below belong to the .wasm of its commit b3575b48.
import type { ButtonMask } from "../../../emulator/board/buttons.ts";

/** It counts 20 million ticks a second, and a default frame lasts 41 ms. */
const TICKS_PER_STEP = 820_000;
/** Five seconds get it past its search for a card and its own warm-up. The next ten are timed. */
const UNTIMED_STEPS = 122;
const TIMED_STEPS = 244;
/** The buttons' chip select, PB03, stays low for longer than this. */
const TICKS_PER_LOOK = 40;
const TICK_COUNT_OFFSET = 8;
const PORTB_OUT_OFFSET = 148;
const BUTTON_SELECT = 1 << 3;

interface Exports {
  memory: WebAssembly.Memory;
  gamebuino_new(): number;
  gamebuino_load_program(peer: number, program: number, length: number, address: number): void;
  gamebuino_run(peer: number, ticks: number, buttons: number): void;
  __wbindgen_malloc(length: number): number;
}

/** Frames per second of wall time, or 0 if it panics. */
export function measurePeer(module: WebAssembly.Module, image: Uint8Array, input: ButtonMask[]): number {
  try {
    return framesPerSecond(module, image, input);
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) return 0;
    throw error;
  }
}

/** It has no frame counter, so a second, untimed run counts the button reads. */
function framesPerSecond(module: WebAssembly.Module, image: Uint8Array, input: ButtonMask[]): number {
  const timed = new Peer(module, image);
  const counted = new Peer(module, image);
  const timedInput = input.slice(UNTIMED_STEPS, UNTIMED_STEPS + TIMED_STEPS);
  for (const peer of [timed, counted]) {
    for (const buttons of input.slice(0, UNTIMED_STEPS)) peer.run(TICKS_PER_STEP, buttons);
  }
  const startMs = performance.now();
  for (const buttons of timedInput) timed.run(TICKS_PER_STEP, buttons);
  const seconds = (performance.now() - startMs) / 1000;
  return timedInput.reduce((frames, buttons) => frames + counted.countFramesInStep(buttons), 0) / seconds;
}

class Peer {
  private readonly exports: Exports;
  private readonly handle: number;
  private wasSelected = false;

  constructor(module: WebAssembly.Module, image: Uint8Array) {
    // Its imports give it random numbers and report panics, which trap in any case.
    const wbg = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, () => 0]));
    const exports = new WebAssembly.Instance(module, { wbg }).exports as unknown as Exports;
    this.exports = exports;
    this.handle = exports.gamebuino_new();
    const program = exports.__wbindgen_malloc(image.length);
    new Uint8Array(exports.memory.buffer).set(image, program);
    exports.gamebuino_load_program(this.handle, program, image.length, 0x4000);
  }

  run(ticks: number, buttons: ButtonMask): void {
    this.exports.gamebuino_run(this.handle, ticks, ~buttons & 0xff);
  }

  countFramesInStep(buttons: ButtonMask): number {
    const words = new Int32Array(this.exports.memory.buffer, this.handle);
    const endTick = (words[TICK_COUNT_OFFSET / 4] + TICKS_PER_STEP) | 0;
    let frames = 0;
    while (((endTick - words[TICK_COUNT_OFFSET / 4]) | 0) > 0) {
      this.run(TICKS_PER_LOOK, buttons);
      const selected = (words[PORTB_OUT_OFFSET / 4] & BUTTON_SELECT) === 0;
      if (selected && !this.wasSelected) frames++;
      this.wasSelected = selected;
    }
    return frames;
  }
}
