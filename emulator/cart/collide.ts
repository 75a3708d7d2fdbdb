import { int16 } from "../../core/arithmetic.ts";
import { type Bitmap, getBitmapPixel } from "./graphics/library-bitmaps.ts";

const uint16 = (value: number): number => value & 0xffff;

/** `gb.collide`. Arguments are cut to 16-bit integers, as in the library. Shapes that only touch do not collide. */
export class Collide {
  rectRect(x1: number, y1: number, w1: number, h1: number, x2: number, y2: number, w2: number, h2: number): boolean {
    return spansOverlap(x1, w1, x2, w2) && spansOverlap(y1, h1, y2, h2);
  }

  /** The library takes this rectangle as unsigned, so one with a negative x or y is never hit. */
  pointRect(pointX: number, pointY: number, x: number, y: number, width: number, height: number): boolean {
    return spanHolds(x, width, pointX) && spanHolds(y, height, pointY);
  }

  circleCircle(x1: number, y1: number, radius1: number, x2: number, y2: number, radius2: number): boolean {
    const across = int16(x1) - int16(x2);
    const down = int16(y1) - int16(y2);
    const reach = Math.abs(int16(radius1)) + Math.abs(int16(radius2));
    return across * across + down * down < reach * reach;
  }

  pointCircle(pointX: number, pointY: number, x: number, y: number, radius: number): boolean {
    return this.circleCircle(pointX, pointY, 0, x, y, radius);
  }

  /** Whether two 1-bit bitmaps, as `drawBitmap` takes them, set the same pixel. */
  bitmapBitmap(x1: number, y1: number, a: Bitmap, x2: number, y2: number, b: Bitmap): boolean {
    const across = int16(x2) - int16(x1);
    const down = int16(y2) - int16(y1);
    for (let y = Math.max(down, 0); y < Math.min(a[1], down + b[1]); y++) {
      for (let x = Math.max(across, 0); x < Math.min(a[0], across + b[0]); x++) {
        if (getBitmapPixel(a, x, y) && getBitmapPixel(b, x - across, y - down)) return true;
      }
    }
    return false;
  }
}

function spansOverlap(start1: number, length1: number, start2: number, length2: number): boolean {
  return int16(start2) < int16(start1) + int16(length1) && int16(start1) < int16(start2) + int16(length2);
}

function spanHolds(start: number, length: number, point: number): boolean {
  const offset = int16(point) - uint16(start);
  return offset >= 0 && offset < uint16(length);
}
