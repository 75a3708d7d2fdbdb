import { SCREEN_HEIGHT, SCREEN_PIXELS, SCREEN_WIDTH } from "../../core/screen.ts";

const SWRESET = 0x01;
const SLPIN = 0x10;
const SLPOUT = 0x11;
const PTLON = 0x12;
const NORON = 0x13;
export const INVOFF: number = 0x20;
export const INVON: number = 0x21;
export const DISPOFF: number = 0x28;
export const DISPON: number = 0x29;
export const CASET: number = 0x2a;
export const RASET: number = 0x2b;
export const RAMWR: number = 0x2c;
const SCRLAR = 0x33;
export const MADCTL: number = 0x36;
const VSCSAD = 0x37;
const IDMOFF = 0x38;
const IDMON = 0x39;
const COLMOD = 0x3a;
/** Those that ask for an answer: of the panel's identity and modes, and of its memory. */
const READ_COMMANDS = [0x04, 0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x0e, 0x0f, 0x2e, 0xda, 0xdb, 0xdc];

const MY = 0x80;
const MX = 0x40;
const MV = 0x20;
const BGR = 0x08;
/** The MADCTL under which the cursor's x and y are the player's. */
const UPRIGHT = MX | MV;

const COLMOD_12_BIT = 3;
const COLMOD_16_BIT = 5;
const COLMOD_18_BIT = 6;

/** Register values after a reset (datasheet 9.15). */
const RESET_REGISTERS = {
  asleep: true,
  displayOn: false,
  inverted: false,
  idle: false,
  left: 0,
  right: SCREEN_HEIGHT - 1,
  top: 0,
  bottom: SCREEN_WIDTH - 1,
  scrolling: false,
  scrollTop: 0,
  scrollLines: SCREEN_WIDTH,
  scrollStart: 0,
};

/**
 * The ST7735 panel controller. Its memory is kept in the screen's orientation and the wire's byte order, so that
 * the usual full-width transfer is one copy. A command stays in force while the chip is deselected.
 * Not modelled: reading back, partial mode, gamma, and the refresh, so nothing tears.
 */
export class St7735 {
  readonly state = {
    ...RESET_REGISTERS,
    /** A software reset keeps these two. */
    madctl: 0,
    colmod: COLMOD_18_BIT,
    memory: new Uint16Array(SCREEN_PIXELS),
    command: 0,
    /** How often it has been told to show its picture, which a program does once, as it starts. */
    wakeCount: 0,
    /** The latest parameter or pixel bytes, the newest lowest, and how many there are. */
    received: 0,
    receivedCount: 0,
    cursorX: 0,
    cursorY: 0,
  };
  protected memoryBytes = new Uint8Array(this.state.memory.buffer);

  /** Hears of each command that is not modelled, if a program could tell. */
  onUnmodelled: ((what: string) => void) | undefined = undefined;

  /** Leaves the panel as the loader does: awake, on, upright and in RGB565. */
  wake(): void {
    Object.assign(this.state, { asleep: false, displayOn: true, madctl: UPRIGHT, colmod: COLMOD_16_BIT });
    Object.assign(this.state, { right: SCREEN_WIDTH - 1, bottom: SCREEN_HEIGHT - 1 });
  }

  /** A byte sent with DC low. */
  writeCommand(command: number): void {
    const { state } = this;
    state.command = command;
    state.received = state.receivedCount = 0;
    if (command === RAMWR) {
      state.cursorX = state.left;
      state.cursorY = state.top;
    } else if (command !== CASET && command !== RASET) this.changeMode(command);
  }

  /** What CASET and RASET with these parameters do, and then RAMWR: the usual start of a transfer. */
  openWindow(left: number, top: number, right: number, bottom: number): void {
    const { state } = this;
    state.left = left;
    state.top = top;
    state.right = right;
    state.bottom = bottom;
    this.writeCommand(RAMWR);
  }

  /** A byte sent with DC high. */
  writeData(byte: number): void {
    const { state } = this;
    state.received = ((state.received << 8) | byte) & 0xffffff;
    state.receivedCount++;
    if (state.command === RAMWR) this.takePixelByte();
    else this.takeParameter();
  }

  /** Bytes `start` to `end - 1` of `bytes`, sent with DC high. */
  writeBlock(bytes: Uint8Array, start: number, end: number): void {
    let next = start;
    if (this.state.receivedCount === 1 && next < end) this.writeData(bytes[next++]);
    for (let run = this.straightRun(); run > 0 && end - next >= 2; run = this.straightRun()) {
      const count = Math.min(run, (end - next) >> 1);
      this.memoryBytes.set(bytes.subarray(next, next + count * 2), this.cursorIndex() * 2);
      this.advanceCursor(count);
      next += count * 2;
    }
    while (next < end) this.writeData(bytes[next++]);
  }

  /** The first `count` of these byte-swapped RGB565 pixels, sent with DC high. */
  writePixels(pixels: Uint16Array, count: number): void {
    if (count === pixels.length && count > 0 && count <= this.straightRun()) {
      this.state.memory.set(pixels, this.cursorIndex());
      this.advanceCursor(count);
    } else {
      this.writeBlock(bytesOf(pixels, count), 0, count * 2);
    }
  }

  /** The row, as the sender counts rows, of the pixel that will be written `pixelsAhead` pixels from now. */
  rowAhead(pixelsAhead: number): number {
    const { left, right, top, bottom, cursorX, cursorY } = this.state;
    if (left > right || top > bottom) return top;
    const rowsAhead = Math.floor((cursorX - left + pixelsAhead) / (right - left + 1)) | 0;
    return top + ((cursorY - top + rowsAhead) % (bottom - top + 1));
  }

  /** What the player sees, as RGB565. */
  readScreen(target: Uint16Array = new Uint16Array(SCREEN_PIXELS)): Uint16Array {
    const { state } = this;
    if (state.asleep || !state.displayOn) return target.fill(0xffff);
    readMemory(state.memory, target, state.inverted ? 0xffff : 0);
    if (state.idle) keepTopBits(target);
    if (state.madctl & BGR) swapRedAndBlue(target);
    if (state.scrolling) scrollRows(target, state.scrollTop, state.scrollLines, state.scrollStart);
    return target;
  }

  /** The memory itself, in the wire's byte order, unless a mode makes `readScreen` show something else. */
  peekScreen(): Uint16Array | undefined {
    const { asleep, displayOn, inverted, idle, madctl, scrolling, memory } = this.state;
    return asleep || !displayOn || inverted || idle || madctl & BGR || scrolling ? undefined : memory;
  }

  private changeMode(command: number): void {
    const { state } = this;
    if (command === SWRESET) this.reset();
    else if (command === SLPIN || command === SLPOUT) state.asleep = command === SLPIN;
    else if (command === INVON || command === INVOFF) state.inverted = command === INVON;
    else if (command === DISPON) Object.assign(state, { displayOn: true, wakeCount: state.wakeCount + 1 });
    else if (command === DISPOFF) state.displayOn = false;
    else if (command === NORON) state.scrolling = false;
    else if (command === IDMON || command === IDMOFF) state.idle = command === IDMON;
    else if (command === PTLON) this.onUnmodelled?.("partial mode");
    else if (READ_COMMANDS.includes(command)) this.onUnmodelled?.("reading back");
  }

  /** The window becomes all of memory, as MADCTL addresses it. */
  private reset(): void {
    Object.assign(this.state, RESET_REGISTERS);
    if (this.state.madctl & MV) Object.assign(this.state, { right: SCREEN_WIDTH - 1, bottom: SCREEN_HEIGHT - 1 });
  }

  private takeParameter(): void {
    const { state } = this;
    const { command, receivedCount } = state;
    const word = state.received & 0xffff;
    if (receivedCount === 1) {
      if (command === MADCTL) state.madctl = word;
      else if (command === COLMOD) state.colmod = word & 7;
    } else if (receivedCount === 2) {
      if (command === CASET) state.left = word;
      else if (command === RASET) state.top = word;
      else if (command === SCRLAR) state.scrollTop = word;
      else if (command === VSCSAD) {
        state.scrolling = true;
        state.scrollStart = word;
      }
    } else if (receivedCount === 4) {
      if (command === CASET) state.right = word;
      else if (command === RASET) state.bottom = word;
      else if (command === SCRLAR) state.scrollLines = word;
    }
  }

  private takePixelByte(): void {
    const { state } = this;
    const { colmod, received, receivedCount } = state;
    if (receivedCount === 1) return;
    if (colmod === COLMOD_12_BIT) this.storePixel(from12Bits(receivedCount === 2 ? received >> 4 : received));
    else if (colmod === COLMOD_16_BIT) this.storePixel(received & 0xffff);
    else if (receivedCount === 3) this.storePixel(from18Bits(received));
    if (receivedCount === 3 || colmod === COLMOD_16_BIT) state.receivedCount = 0;
  }

  private storePixel(color: number): void {
    const { madctl, cursorX, cursorY, left, right, top, bottom, memory } = this.state;
    if (left > right || top > bottom) return;
    // Memory has 128 columns and 160 rows; the panel is mounted on its side.
    const column = madctl & MV ? cursorY : cursorX;
    const row = madctl & MV ? cursorX : cursorY;
    if (column < SCREEN_HEIGHT && row < SCREEN_WIDTH) {
      const x = madctl & MY ? SCREEN_WIDTH - 1 - row : row;
      const y = madctl & MX ? column : SCREEN_HEIGHT - 1 - column;
      memory[y * SCREEN_WIDTH + x] = (color << 8) | (color >> 8);
    }
    this.advanceCursor(1);
  }

  /** How many of the next pixels land side by side in memory, just as they are sent. */
  protected straightRun(): number {
    const { command, receivedCount, colmod, madctl, cursorX, cursorY, left, right, top, bottom } = this.state;
    if (command !== RAMWR || receivedCount !== 0 || colmod !== COLMOD_16_BIT) return 0;
    if ((madctl & (MY | MX | MV)) !== UPRIGHT || left > right || top > bottom) return 0;
    if (cursorX >= SCREEN_WIDTH || cursorY >= SCREEN_HEIGHT) return 0;
    if (left !== 0 || right !== SCREEN_WIDTH - 1) return Math.min(right + 1, SCREEN_WIDTH) - cursorX;
    return (Math.min(bottom + 1, SCREEN_HEIGHT) - cursorY) * SCREEN_WIDTH - cursorX;
  }

  protected cursorIndex(): number {
    return this.state.cursorY * SCREEN_WIDTH + this.state.cursorX;
  }

  private advanceCursor(pixels: number): void {
    const { state } = this;
    if (state.cursorX + pixels <= state.right) {
      state.cursorX += pixels;
      return;
    }
    state.cursorY = this.rowAhead(pixels);
    state.cursorX = state.left + ((state.cursorX - state.left + pixels) % (state.right - state.left + 1));
  }
}

/** The first `count` pixels as they go down the wire. */
export function bytesOf(pixels: Uint16Array, count: number): Uint8Array {
  return new Uint8Array(pixels.buffer, pixels.byteOffset, count * 2);
}

function from12Bits(bits: number): number {
  const red = (bits >> 8) & 15;
  const green = (bits >> 4) & 15;
  const blue = bits & 15;
  return (((red * 17) >> 3) << 11) | (((green * 17) >> 2) << 5) | ((blue * 17) >> 3);
}

function from18Bits(bits: number): number {
  return ((bits >> 8) & 0xf800) | ((bits >> 5) & 0x07e0) | ((bits >> 3) & 0x1f);
}

// A function of its own: compiled in mid-loop, a caller would be thrown away on reaching the lines that follow.
function readMemory(memory: Uint16Array, target: Uint16Array, inversion: number): void {
  for (let i = 0; i < memory.length; i++) target[i] = ((memory[i] << 8) | (memory[i] >> 8)) ^ inversion;
}

/** Idle mode has 8 colours: the top bit of each of red, green and blue turns that fully on. */
function keepTopBits(pixels: Uint16Array): void {
  for (let i = 0; i < pixels.length; i++) {
    pixels[i] =
      (pixels[i] & 0x8000 ? 0xf800 : 0) | (pixels[i] & 0x0400 ? 0x07e0 : 0) | (pixels[i] & 0x0010 ? 0x001f : 0);
  }
}

function swapRedAndBlue(pixels: Uint16Array): void {
  for (let i = 0; i < pixels.length; i++) pixels[i] = (pixels[i] << 11) | (pixels[i] & 0x07e0) | (pixels[i] >> 11);
}

/** The controller scrolls along its 160 lines, which run across this console's screen. */
function scrollRows(pixels: Uint16Array, first: number, count: number, start: number): void {
  const end = Math.min(first + count, SCREEN_WIDTH);
  if (start <= first || start >= end) return;
  for (let row = 0; row < SCREEN_PIXELS; row += SCREEN_WIDTH) {
    const wrapped = pixels.slice(row + first, row + start);
    pixels.copyWithin(row + first, row + start, row + end);
    pixels.set(wrapped, row + end - wrapped.length);
  }
}
