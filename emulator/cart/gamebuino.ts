import { Random } from "../../core/random.ts";
import { CYCLES_PER_MS } from "../board/clock.ts";
import { Buttons } from "./buttons.ts";
import type { CartBoard } from "./cart-board.ts";
import { Collide } from "./collide.ts";
import { type Color, createColor } from "./graphics/colors.ts";
import { Display } from "./graphics/display.ts";
import { Image } from "./graphics/image.ts";
import { type Rotation, Tft } from "./graphics/tft.ts";
import { Gui } from "./gui/gui.ts";
import { Language } from "./language.ts";
import { refuseMembers } from "./missing-members.ts";
import { Save } from "./save/save.ts";
import {
  openSettings,
  SETTING_DEFAULTNAME,
  SETTING_LANGUAGE,
  SETTING_VOLUME,
  SETTING_VOLUME_MUTE,
} from "./save/settings.ts";
import { openCardWav } from "./sound/card-wav.ts";
import { Sound } from "./sound/sound.ts";

const DEFAULT_FRAME_RATE = 25;
/** The library takes the rate as a byte. */
const MAX_FRAME_RATE = 255;
const RAM_BYTES = 32 * 1024;

/** `gb`: the console as a cart sees it, under the official library's names. */
export class Gamebuino {
  readonly buttons = new Buttons();
  readonly display = new Display();
  readonly tft: Tft;
  /** The eight LEDs, as the player sees them from the front. */
  readonly lights = new Image(2, 4);
  readonly gui: Gui;
  readonly sound: Sound;
  readonly save: Save;
  readonly settings: Save;
  readonly language: Language;
  readonly collide = new Collide();
  /** The library's older names. */
  readonly collideRectRect = this.collide.rectRect;
  readonly collidePointRect = this.collide.pointRect;
  readonly collideBitmapBitmap = this.collide.bitmapBitmap;
  readonly inited = true;
  readonly sdInited = true;
  /** False for as long as a frame is being drawn, which is whenever a cart runs. */
  readonly frameEndFlag = false;
  private framesPerSecond = DEFAULT_FRAME_RATE;
  private lastUpdatedFrame = 0;
  private frameCountOffset = 0;

  constructor(private readonly board: CartBoard) {
    this.tft = new Tft(board);
    this.gui = new Gui(this, board);
    this.save = new Save(board, "SAVE.SAV", board.card.folder);
    this.settings = openSettings(board);
    this.language = new Language(this.settings.get(SETTING_LANGUAGE));
    board.drawing.language = this.language;
    this.sound = new Sound(board.mixer, (path) => openCardWav(board, path));
    this.sound.setVolume(this.settings.get(SETTING_VOLUME));
    if (this.settings.get(SETTING_VOLUME_MUTE)) this.sound.mute();
  }

  /** The console is ready already. */
  begin(): void {}

  /** True at once, for the `while (!gb.update());` that opens a sketch's loop. A cart cannot wait for a later frame. */
  update(): boolean {
    if (this.lastUpdatedFrame === this.board.frame) {
      throw new Error("A cart cannot wait for the next frame. Keep the state in variables, and return from loop.");
    }
    this.lastUpdatedFrame = this.board.frame;
    return true;
  }

  waitForUpdate(): void {
    this.update();
  }

  /** 1 in the first call of `loop`. Assigning it changes no frame's number in a scenario or a message. */
  get frameCount(): number {
    return (this.board.frame + this.frameCountOffset) >>> 0;
  }

  set frameCount(count: number) {
    this.frameCountOffset = (count >>> 0) - this.board.frame;
  }

  setFrameRate(framesPerSecond: number): void {
    if (!(framesPerSecond >= 1 && framesPerSecond <= MAX_FRAME_RATE)) {
      throw new RangeError(`setFrameRate takes 1 to ${MAX_FRAME_RATE} frames a second, not ${framesPerSecond}.`);
    }
    this.framesPerSecond = framesPerSecond;
  }

  getFrameRate(): number {
    return this.framesPerSecond;
  }

  /** A frame's length in whole milliseconds. */
  getTimePerFrame(): number {
    return Math.floor(1000 / this.framesPerSecond);
  }

  /** Sends `display` to the panel. The machine does this after each `loop`. */
  updateDisplay(): void {
    this.tft.present(this.display);
  }

  /** A quarter turn swaps the display's width and height, and clears it. */
  setScreenRotation(rotation: Rotation): void {
    if ((rotation ^ this.tft.getRotation()) & 1) this.display.turn();
    this.tft.setRotation(rotation);
  }

  getScreenRotation(): Rotation {
    return this.tft.getRotation();
  }

  createColor(red: number, green: number, blue: number): Color {
    return createColor(red, green, blue);
  }

  /** What the display's buffer leaves of the console's RAM. A cart's own data is not counted. */
  getFreeRam(): number {
    return Math.max(RAM_BYTES - this.display.getBufferSize(), 0);
  }

  /** Emulated milliseconds since the cart started. */
  millis(): number {
    return Math.floor(this.board.nowMs);
  }

  micros(): number {
    return Math.floor(this.board.nowMs * 1000);
  }

  get frameStartMicros(): number {
    return Math.floor((this.board.frameStartCycle * 1000) / CYCLES_PER_MS);
  }

  /** How long the last frame's transfers took. A cart's own code takes no emulated time. */
  get frameDurationMicros(): number {
    return Math.floor(this.board.busyMs * 1000);
  }

  /** The last frame's duration, as a percentage of the time that a frame has. */
  getCpuLoad(): number {
    return Math.floor(this.frameDurationMicros / (10 * this.getTimePerFrame()));
  }

  /** A whole number from `min`, or 0, up to but not including `max`. An empty range gives its start. */
  random(max: number): number;
  random(min: number, max: number): number;
  random(first: number, second?: number): number {
    const min = second === undefined ? 0 : first | 0;
    const max = (second ?? first) | 0;
    return min < max ? min + this.board.random.below(max - min) : min;
  }

  /** Restarts `gb.random` and `Math.random` on the numbers of this seed. */
  randomSeed(seed: number): void {
    Object.assign(this.board.random.state, new Random(seed).state);
  }

  /** Seeds from the time and the run's own seed, so that a run can still be repeated. */
  pickRandomSeed(): void {
    this.randomSeed((this.board.options.seed ?? 0) ^ this.micros());
  }

  /** The player's name, from the console's settings. */
  getDefaultName(): string {
    return this.settings.getString(SETTING_DEFAULTNAME);
  }
}

refuseMembers(Gamebuino.prototype, {
  "startScreen() titleScreen()": "Draw a title in loop until gb.buttons.pressed(Button.a).",
  "homeMenu() checkHomeMenu() startMenuTimer": "Open a gb.gui.menu when Button.home is pressed.",
  "changeGame() bootloader": "A cart is the only game on its console: go back to a menu of your own.",
  metaMode: "Test gb.buttons.held for Button.menu and Button.home.",
  "frameStartMicros frameDurationMicros": "Keep a gb.micros() of your own.",
});
