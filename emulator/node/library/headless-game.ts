import { types } from "node:util";
import type { Rgb565 } from "../../../core/pixels/color.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";
import type { ButtonMask } from "../../board/buttons.ts";
import { type CardFiles, isFolderPath } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { LIGHT_COUNT } from "../../board/lights.ts";
import type { Game, Machine, MachineOptions } from "../../board/machine.ts";
import { counted } from "../../board/wording.ts";
import { MAX_FRAME, parseButtons, parseInputScript } from "../../playback/input-script.ts";
import { Expression } from "../../snapshot/expressions/expression.ts";
import { Absent, formatValue, plainValue } from "../../snapshot/expressions/values.ts";
import { Session } from "../../snapshot/observing/session.ts";
import { DEFAULT_WITHIN } from "../../snapshot/plans/plan.ts";
import { frameChecksum } from "../pictures/frame-checksum.ts";
import { encodeFramePng } from "../pictures/png.ts";

export interface Light {
  red: number;
  green: number;
  blue: number;
}

export interface UntilOptions {
  /** Buttons to have down meanwhile, such as "right+a". */
  hold?: string;
  /** How many frames it may take. Default 1500. */
  within?: number;
}

/** A program that builds its expressions from numbers must not fill the memory with them. */
const MAX_EXPRESSIONS_KEPT = 256;

/** A game on a console of its own, which moves only when told to. It runs in the caller's process, unsupervised. */
export class HeadlessGame<Exports = Record<string, unknown>> {
  /** Everything that the game has printed. */
  printed = "";
  emulatedMs = 0;
  private readonly session: Session;
  private readonly machine: Machine;
  private readonly expressions = new Map<string, Expression>();
  private readonly sound: Int16Array[] = [];
  private readonly givenWarnings: string[] = [];
  private lastInput = "";

  constructor(
    private readonly game: Game,
    private readonly options: Pick<MachineOptions, "seed" | "card" | "folder" | "usb" | "sound" | "coldBoot">,
  ) {
    const machine: MachineOptions = {
      ...options,
      checkDma: true,
      failOnFreeze: true,
      compareBytes: Buffer.compare,
      onWarning: (warning) => this.givenWarnings.push(warning),
      onPrint: (text) => {
        this.printed += text;
      },
    };
    this.session = new Session(game, machine, { still: true, compareBytes: Buffer.compare, isProxy: types.isProxy });
    this.machine = this.session.machine;
  }

  /** DMA misuse, frames over their time and registers that are not modelled: each once. */
  get warnings(): string[] {
    const { overrunWarning } = this.machine;
    return overrunWarning === undefined ? this.givenWarnings : [...this.givenWarnings, overrunWarning];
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
    for (let i = 0; i < frames; i++) this.step(script.buttonsAt(this.frame + 1));
    return this;
  }

  /** Runs this many more frames with buttons such as "right+a" down. */
  hold(frames: number, buttons: string): this {
    checkRange("The number of frames", frames, MAX_FRAME - this.frame);
    const held = parseButtons(String(buttons), `hold(${frames}, ${JSON.stringify(buttons)})`);
    for (let i = 0; i < frames; i++) this.step(held);
    return this;
  }

  /** Runs frames until an expression or a function is true, which is checked before each. Throws if it never is. */
  runUntil(condition: string | ((game: this) => unknown), { hold, within = DEFAULT_WITHIN }: UntilOptions = {}): this {
    checkRange("within", within, MAX_FRAME);
    const held = hold === undefined ? 0 : parseButtons(String(hold), `hold: ${JSON.stringify(hold)}`);
    const expression = typeof condition === "function" ? undefined : this.compile(condition);
    const holds = (): unknown => (typeof condition === "function" ? condition(this) : expression?.holds());
    for (let frames = 0; ; frames++) {
      const answer = holds();
      if (answer instanceof Promise) throw new InputError("The function of runUntil cannot be async: nothing waits.");
      if (answer) return this;
      if (frames === within) break;
      this.step(held);
    }
    const problem = `frame ${this.frame}: ${condition} did not come true within ${counted(within, "frame")}`;
    throw new Error([problem, ...(expression?.explain() ?? [])].join("\n  "));
  }

  /** The value of an expression, such as "hero.x". An object or a list is a copy, and an enum's value its number. */
  read<Result = unknown>(expression: string): Result {
    const value = this.compile(expression).read();
    if (value instanceof Absent) throw new Error(`frame ${this.frame}: ${expression} is ${formatValue(value)}.`);
    return plainValue(value) as Result;
  }

  /** What a cart's main file exports, live. */
  get exports(): Exports {
    const { exports } = this.machine;
    if (!exports)
      throw new InputError(`${this.game.name} is a compiled game, which exports nothing. Use read("name").`);
    return exports as Exports;
  }

  /** A block of the game's save: an integer, the bytes of a blob, or nothing if it has never been set. */
  saved(block: number): number | Uint8Array | undefined {
    checkRange("The block", block, 0xffff);
    const value = this.session.observer.savedBlocks.get(block);
    return typeof value === "object" ? new Uint8Array(value) : value;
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
    this.needSound();
    const samples = new Int16Array(this.sound.reduce((count, { length }) => count + length, 0));
    let filled = 0;
    for (const part of this.sound.splice(0)) {
      samples.set(part, filled);
      filled += part.length;
    }
    return samples;
  }

  /** The files that the game has written to its card, by their paths from the root. */
  get saves(): CardFiles {
    const changes = [...this.machine.readCardChanges()];
    return new Map(changes.flatMap(([path, bytes]) => (bytes && !isFolderPath(path) ? [[path, bytes.slice()]] : [])));
  }

  /** The game switched off and on again: a new console, with the card as this one has left it. */
  restart(): HeadlessGame<Exports> {
    return new HeadlessGame(this.game, { ...this.options, card: this.session.cardNow });
  }

  private step(buttons: ButtonMask): void {
    this.emulatedMs += this.session.step(buttons);
    const { samples } = this.session.observer;
    if (samples) this.sound.push(samples);
  }

  private compile(text: string): Expression {
    const { expressions } = this;
    if (typeof text !== "string") throw new InputError(`An expression is a string such as "hero.x", not ${text}.`);
    if (expressions.size > MAX_EXPRESSIONS_KEPT) expressions.clear();
    const expression = expressions.get(text) ?? new Expression(text, this.session.observer);
    if (expression.uses("$sound")) this.needSound();
    expressions.set(text, expression);
    return expression;
  }

  private needSound(): void {
    if (!this.options.sound) throw new InputError("This game keeps no sound. Load it without { sound: false }.");
  }
}

export function checkRange(name: string, value: number, max: number): void {
  if (!Number.isInteger(value) || value < 0 || value > max) {
    throw new InputError(`${name} must be a whole number from 0 to ${max}, not ${value}.`);
  }
}
