// Looks at the panel's memory in place, in the wire's byte order: converting a whole screen takes longer than a
// simple cart's frame.
import { SCREEN_PIXELS, SCREEN_WIDTH } from "../../../core/screen.ts";
import type { Machine, MachineOptions, ScreenComparison } from "../../board/machine.ts";
import { sameValues } from "../../board/same-values.ts";
import { paintMasks, screenPicture } from "../picture.ts";
import type { Region } from "../scenario.ts";

type CompareBytes = NonNullable<MachineOptions["compareBytes"]>;

const swapBytes = (pixel: number): number => ((pixel << 8) | (pixel >> 8)) & 0xffff;

const BAND_COUNT = 8;
const knownBands = new WeakMap<Uint16Array, Uint8Array[]>();

/** A screen's bytes, in bands of rows. The same few screens come again and again, and making views is slow. */
function bandsOf(screen: Uint16Array): Uint8Array[] {
  let bands = knownBands.get(screen);
  if (!bands) {
    const size = screen.byteLength / BAND_COUNT;
    bands = Array.from(
      { length: BAND_COUNT },
      (_, band) => new Uint8Array(screen.buffer, screen.byteOffset + band * size, size),
    );
    knownBands.set(screen, bands);
  }
  return bands;
}

function wireScreen(machine: Machine): Uint16Array {
  return machine.peekScreen() ?? machine.readScreen().map(swapBytes);
}

export function readPixel(machine: Machine, x: number, y: number): number {
  return swapBytes(wireScreen(machine)[y * SCREEN_WIDTH + x]);
}

/** Tells whether a machine shows another picture than at the last look. */
export class ChangeWatch {
  private readonly copy = new Uint16Array(SCREEN_PIXELS);
  /** That copy, or what the machine has lent. */
  private last: Uint16Array = this.copy;
  /** The band where the last change was found. The next is usually there too. */
  private liveBand = 0;

  constructor(private readonly compareBytes?: CompareBytes) {}

  hasChanged(machine: Machine): boolean {
    const lent = machine.lendScreen?.(this.differ);
    const screen = lent ?? wireScreen(machine);
    const { last, copy } = this;
    const changed = screen !== last && this.differ(screen, last);
    if (!lent && (changed || last !== copy)) copy.set(screen);
    this.last = lent ?? copy;
    return changed;
  }

  private readonly differ: ScreenComparison = (screen, last) => {
    const { compareBytes } = this;
    const now = bandsOf(screen);
    const before = bandsOf(last);
    for (let step = 0; step < BAND_COUNT; step++) {
      const band = (this.liveBand + step) % BAND_COUNT;
      if (compareBytes ? compareBytes(now[band], before[band]) === 0 : sameValues(now[band], before[band])) continue;
      this.liveBand = band;
      return true;
    }
    return false;
  };
}

/** A picture to recognise, outside the masks. */
export class KnownPicture {
  private readonly pixels: Uint16Array;
  private readonly masked = new Uint16Array(SCREEN_PIXELS);
  /** Where the last look found a difference. The next usually finds one there too. */
  private telltale = 0;

  constructor(screen: Uint16Array, masks: readonly Region[] = []) {
    this.pixels = screen.map(swapBytes);
    paintMasks(screenPicture(this.masked), masks, 1);
  }

  isShownBy(machine: Machine): boolean {
    const screen = wireScreen(machine);
    const { pixels, masked, telltale } = this;
    if (screen[telltale] !== pixels[telltale] && !masked[telltale]) return false;
    for (let i = 0; i < SCREEN_PIXELS; i++) {
      if (screen[i] === pixels[i] || masked[i]) continue;
      this.telltale = i;
      return false;
    }
    return true;
  }
}
