/// <reference path="./gifenc.d.ts" />
import gifenc, { type Palette } from "gifenc/dist/gifenc.js";
import { blueOf, greenOf, redOf } from "../../core/pixels/color.ts";
import { SCREEN_HEIGHT, SCREEN_PIXELS, SCREEN_WIDTH } from "../../core/screen.ts";
import { quantize } from "./quantize.ts";

const MAX_COLORS = 256;
/** GIF counts time in hundredths of a second. */
const TICK_MS = 10;
/** Browsers show a frame with a shorter delay for 100 ms. */
const MIN_DELAY_MS = 20;
const MAX_DELAY_MS = 0xffff * TICK_MS;

interface IndexedFrame {
  palette: Palette;
  indices: Uint8Array;
}

/**
 * Turns frames into a looping GIF as they come, and keeps only the last, which stays for as long as the next are the
 * same. Each has its own palette, exact if it has at most 256 colours. The rounding of each delay carries into the next,
 * and above 50 frames a second some are left out, so the animation lasts as long as the play did.
 */
export class GifEncoder {
  private readonly encoder = gifenc.GIFEncoder({ auto: false });
  /** By colour: its index in the frame's palette, plus one. */
  private readonly slots = new Uint16Array(0x10000);
  /** The frame that is still to be written, and the time that it has to fill. */
  private readonly held = new Uint16Array(SCREEN_PIXELS);
  private owedMs = 0;
  private first = true;

  /** The file is the chunks given to `write`, in order. They are the receiver's to keep. */
  constructor(
    private readonly write: (chunk: Uint8Array<ArrayBuffer>) => void,
    private readonly scale: number = 1,
  ) {
    this.encoder.writeHeader();
  }

  /** Adds a 160x128 RGB565 frame that lasted `durationMs`. */
  addFrame(screen: Uint16Array, durationMs: number): void {
    if (!this.holds(screen)) {
      this.writeHeld(0);
      this.held.set(screen);
    }
    this.owedMs += durationMs;
  }

  finish(): void {
    this.writeHeld(MIN_DELAY_MS);
    this.encoder.finish();
    this.flush();
  }

  private holds(screen: Uint16Array): boolean {
    const { held } = this;
    let same = 0;
    while (same < SCREEN_PIXELS && held[same] === screen[same]) same++;
    return same === SCREEN_PIXELS;
  }

  private writeHeld(atLeastMs: number): void {
    let leftMs = Math.max(Math.round(this.owedMs / TICK_MS) * TICK_MS, atLeastMs);
    for (; leftMs >= MIN_DELAY_MS; leftMs -= MAX_DELAY_MS) this.writeFrame(this.held, Math.min(leftMs, MAX_DELAY_MS));
  }

  private writeFrame(screen: Uint16Array, delayMs: number): void {
    const { scale, first } = this;
    const { palette, indices } = this.indexExactly(screen) ?? indexNearly(screen);
    const options = { first, palette, delay: delayMs };
    this.encoder.writeFrame(enlarge(indices, scale), SCREEN_WIDTH * scale, SCREEN_HEIGHT * scale, options);
    this.first = false;
    this.owedMs -= delayMs;
    this.flush();
  }

  private indexExactly(screen: Uint16Array): IndexedFrame | undefined {
    const slots = this.slots.fill(0);
    const palette: Palette = [];
    const indices = new Uint8Array(SCREEN_PIXELS);
    for (let i = 0; i < SCREEN_PIXELS; i++) {
      const color = screen[i];
      if (slots[color] === 0) {
        if (palette.length === MAX_COLORS) return undefined;
        slots[color] = palette.push([redOf(color), greenOf(color), blueOf(color)]);
      }
      indices[i] = slots[color] - 1;
    }
    return { palette, indices };
  }

  private flush(): void {
    this.write(this.encoder.bytes());
    this.encoder.reset();
  }
}

function indexNearly(screen: Uint16Array): IndexedFrame {
  const { palette, rgba } = quantize(screen, MAX_COLORS);
  return { palette, indices: gifenc.applyPalette(rgba, palette) };
}

function enlarge(indices: Uint8Array, scale: number): Uint8Array {
  if (scale === 1) return indices;
  const width = SCREEN_WIDTH * scale;
  const large = new Uint8Array(indices.length * scale * scale);
  for (let y = 0; y < SCREEN_HEIGHT; y++) {
    const row = y * scale * width;
    for (let x = 0; x < width; x++) large[row + x] = indices[y * SCREEN_WIDTH + Math.floor(x / scale)];
    for (let copy = 1; copy < scale; copy++) large.copyWithin(row + copy * width, row, row + width);
  }
  return large;
}
