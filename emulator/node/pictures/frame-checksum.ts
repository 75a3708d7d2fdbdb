import { crc32 } from "node:zlib";

/** The zlib CRC of RGB565 pixels, low byte first, as eight hex digits. */
export function frameChecksum(pixels: Uint16Array): string {
  return crc32(pixels).toString(16).padStart(8, "0");
}
