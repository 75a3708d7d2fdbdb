// Looks at the panel's memory in place, in the wire's byte order: converting a whole screen takes longer than a
// simple cart's frame.
import { SCREEN_PIXELS, SCREEN_WIDTH } from "../../../core/screen.ts";
import type { Machine, MachineOptions } from "../../board/machine.ts";
import { sameValues } from "../../board/same-values.ts";
import { paintMasks, screenPicture } from "../picture.ts";
import type { Region } from "../scenario.ts";

type CompareBytes = NonNullable<MachineOptions["compareBytes"]>;

const swapBytes = (pixel: number): number => ((pixel << 8) | (pixel >> 8)) & 0xffff;
const bytesOf = ({ buffer, byteOffset, byteLength }: Uint16Array): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

function wireScreen(machine: Machine): Uint16Array {
  return machine.peekScreen() ?? machine.readScreen().map(swapBytes);
}

export function readPixel(machine: Machine, x: number, y: number): number {
  return swapBytes(wireScreen(machine)[y * SCREEN_WIDTH + x]);
}

/** Tells whether a machine shows another picture than at the last look. */
export class ChangeWatch {
  private readonly last = new Uint16Array(SCREEN_PIXELS);
  private readonly lastBytes = bytesOf(this.last);

  private seen: { pixels: Uint16Array; bytes: Uint8Array } = { pixels: this.last, bytes: this.lastBytes };

  constructor(private readonly compareBytes?: CompareBytes) {}

  hasChanged(machine: Machine): boolean {
    const screen = wireScreen(machine);
    const { last, compareBytes } = this;
    if (this.seen.pixels !== screen) this.seen = { pixels: screen, bytes: bytesOf(screen) };
    const changed = compareBytes ? compareBytes(this.seen.bytes, this.lastBytes) !== 0 : !sameValues(screen, last);
    if (changed) last.set(screen);
    return changed;
  }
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
