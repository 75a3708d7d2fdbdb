import type { Rgb565 } from "../../../core/pixels/color.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";
import { type CardFiles, isFolderPath, mergeOverlays } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { LIGHT_COUNT } from "../../board/lights.ts";
import type { Game, Machine, MachineOptions } from "../../board/machine.ts";
import { MAX_FRAME, parseInputScript } from "../../playback/input-script.ts";
import { FreezeWatch } from "../../snapshot/freeze-watch.ts";
import { frameChecksum } from "../pictures/frame-checksum.ts";
import { encodeFramePng } from "../pictures/png.ts";

export interface Light {
  red: number;
  green: number;
  blue: number;
}

/** A game on a console of its own, which moves only when told to. It runs in the caller's process, unsupervised. */
export class HeadlessGame {
  /** DMA misuse, frames over their time and registers that are not modelled: each once. */
  readonly warnings: string[] = [];
  /** Everything that the game has printed. */
  printed = "";
  emulatedMs = 0;
  private readonly machine: Machine;
  private readonly watch: FreezeWatch;
  private lastInput = "";

  constructor(
    private readonly game: Game,
    private readonly options: Pick<MachineOptions, "seed" | "card" | "sound" | "coldBoot">,
  ) {
    this.machine = game.start({
      ...options,
      checkDma: true,
      failOnFreeze: true,
      compareBytes: Buffer.compare,
      onWarning: (warning) => this.warnings.push(warning),
      onPrint: (text) => {
        this.printed += text;
      },
    });
    this.watch = new FreezeWatch(this.machine, game.name);
  }

  /** How many frames have run. */
  get frame(): number {
    return this.machine.frame;
  }

  /** Runs this many more frames. The script's frames count from the game's start, as in a scenario. */
  run(frames: number, input: string = ""): this {
    checkRange("The number of frames", frames, MAX_FRAME - this.frame);
    const script = parseInputScript(input);
    if (script.lastFrame > 0 && script.lastFrame <= this.frame && input !== this.lastInput) {
      throw new InputError(
        `The input ends with frame ${script.lastFrame}, but the game is past frame ${this.frame}, so nothing would ` +
          'be pressed. Count frames from the start of the game, or use hold(frames, "buttons").',
      );
    }
    this.lastInput = input;
    for (let i = 0; i < frames; i++) this.emulatedMs += this.watch.step(script.buttonsAt(this.frame + 1));
    return this;
  }

  /** Runs this many more frames with buttons such as "right+a" down. */
  hold(frames: number, buttons: string): this {
    return this.run(frames, `${this.frame + 1}-${MAX_FRAME}:${buttons}`);
  }

  /** A copy of what the panel shows: 160x128 RGB565, row by row. */
  get pixels(): Uint16Array {
    return this.machine.readScreen();
  }

  pixel(x: number, y: number): Rgb565 {
    checkRange("x", x, SCREEN_WIDTH - 1);
    checkRange("y", y, SCREEN_HEIGHT - 1);
    return this.pixels[y * SCREEN_WIDTH + x];
  }

  /** The checksum that `gbmeta run --json` gives. */
  get crc32(): string {
    return frameChecksum(this.pixels);
  }

  /** The screen as a PNG file. */
  screenshot(scale: number = 1): Promise<Uint8Array> {
    return encodeFramePng(this.pixels, scale);
  }

  /** The eight lights: down the right side, then up the left. */
  get lights(): Light[] {
    const rgb = this.machine.readLights();
    return Array.from({ length: LIGHT_COUNT }, (_, n) => ({
      red: rgb[n * 3],
      green: rgb[n * 3 + 1],
      blue: rgb[n * 3 + 2],
    }));
  }

  /** The sound since the last call: 16-bit mono at `SAMPLE_RATE`. */
  takeSound(): Int16Array {
    if (!this.options.sound) throw new InputError("This game keeps no sound. Load it without { sound: false }.");
    return this.machine.takeSound();
  }

  /** The files that the game has written to its card, by their paths from the root. */
  get saves(): CardFiles {
    const changes = [...this.machine.readCardChanges()];
    return new Map(changes.flatMap(([path, bytes]) => (bytes && !isFolderPath(path) ? [[path, bytes.slice()]] : [])));
  }

  /** The game switched off and on again: a new console, with the card as this one has left it. */
  restart(): HeadlessGame {
    const card = mergeOverlays(this.options.card, structuredClone(this.machine.readCardChanges()));
    return new HeadlessGame(this.game, { ...this.options, card });
  }
}

export function checkRange(name: string, value: number, max: number): void {
  if (!Number.isInteger(value) || value < 0 || value > max) {
    throw new InputError(`${name} must be a whole number from 0 to ${max}, not ${value}.`);
  }
}
