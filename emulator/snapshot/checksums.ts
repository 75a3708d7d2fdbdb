/** Eleven hours of play at 25 frames a second, and a file of 16 MB. */
export const MAX_CHECKSUMS: number = 1_000_000;

/** A line a frame: its number and its CRC, so that a version-control diff shows which frames changed. */
export function formatChecksums(checksums: Uint32Array): string {
  return Array.from(checksums, (crc, index) => `${index + 1} ${crc.toString(16).padStart(8, "0")}\n`).join("");
}

/** The checksums, frame 1 first, or the number of the first line that is not what it should be. */
export function parseChecksums(text: string): Uint32Array | number {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const checksums = new Uint32Array(lines.length);
  for (let index = 0; index < lines.length; index++) {
    const match = /^(\d+)\s+([\da-f]{8})$/i.exec(lines[index].trim());
    if (!match || Number(match[1]) !== index + 1) return index + 1;
    checksums[index] = Number.parseInt(match[2], 16);
  }
  return checksums;
}
