/** A colour as 5 bits of red, 6 of green and 5 of blue, red highest. */
export type Rgb565 = number;

/** Cuts 8-bit channels down to RGB565. */
export function rgb565(red: number, green: number, blue: number): Rgb565 {
  return ((red & 0xf8) << 8) | ((green & 0xfc) << 3) | ((blue & 0xf8) >> 3);
}

/** Converts between RGB565 and the order on the panel's wire, which sends the high byte first. */
export function swapBytes(color: number): number {
  return ((color & 0xff) << 8) | ((color >> 8) & 0xff);
}

// Repeating a channel's top bits in its low ones takes full scale to 255.
export function redOf(color: Rgb565): number {
  return ((color >> 8) & 0xf8) | ((color >> 13) & 0x07);
}

export function greenOf(color: Rgb565): number {
  return ((color >> 3) & 0xfc) | ((color >> 9) & 0x03);
}

export function blueOf(color: Rgb565): number {
  return ((color << 3) & 0xf8) | ((color >> 2) & 0x07);
}
