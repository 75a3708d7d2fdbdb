/** As much as 800 full frames of video. */
export const MAX_IMAGE_PIXELS: number = 4096 * 4096;
/** The library's images give their size in 16 signed bits. */
const MAX_SIDE = 32_767;

/** A decoded image file: red, green, blue and alpha bytes, row by row from the top. */
export interface RgbaImage {
  width: number;
  height: number;
  rgba: Uint8Array;
}

export function checkImageSize(width: number, height: number): void {
  if (!(width >= 1 && height >= 1)) throw new Error(`its size is given as ${width}x${height} pixels`);
  if (width * height > MAX_IMAGE_PIXELS || Math.max(width, height) > MAX_SIDE) {
    throw new Error(
      `its ${width}x${height} pixels are over the limit of 4096x4096 in all and ${MAX_SIDE} a side. Split it up`,
    );
  }
}
