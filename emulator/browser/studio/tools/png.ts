import { strToU8, zlibSync } from "fflate";
import { blueOf, greenOf, redOf } from "../../../../core/pixels/color.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../../core/screen.ts";
import { crc32 } from "../../../formats/crc32.ts";

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const BIT_DEPTH = 8;
const TRUE_COLOR = 2;

/**
 * A frame as an RGB PNG, each pixel `scale` wide. A canvas could write one, but browsers that resist fingerprinting
 * add noise to what is read from it, and a baseline must be exact.
 */
export function encodePng(screen: Uint16Array, scale: number = 1): Blob {
  const [width, height] = [SCREEN_WIDTH * scale, SCREEN_HEIGHT * scale];
  // Each row starts with its filter type, 0.
  const rowBytes = 1 + width * 3;
  const rows = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = y * rowBytes + 1; x < width; x++) {
      const color = screen[Math.floor(y / scale) * SCREEN_WIDTH + Math.floor(x / scale)];
      rows[at++] = redOf(color);
      rows[at++] = greenOf(color);
      rows[at++] = blueOf(color);
    }
  }
  const header = Uint8Array.of(...word(width), ...word(height), BIT_DEPTH, TRUE_COLOR, 0, 0, 0);
  const chunks = [chunk("IHDR", header), chunk("IDAT", zlibSync(rows)), chunk("IEND", new Uint8Array())];
  return new Blob([SIGNATURE, ...chunks.flat()], { type: "image/png" });
}

function chunk(type: string, data: Uint8Array): Uint8Array<ArrayBuffer>[] {
  const body = new Uint8Array(type.length + data.length);
  body.set(strToU8(type));
  body.set(data, type.length);
  return [word(data.length), body, word(crc32(body))];
}

function word(value: number): Uint8Array<ArrayBuffer> {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}
