export const LIGHT_COUNT: number = 8;

/**
 * The eight RGB LEDs, in the order of their chain: 0 to 3 down the right side, 4 to 7 up the left.
 * Not modelled: the LEDs' own colour response.
 */
export class Lights {
  readonly state = { rgb: new Uint8Array(LIGHT_COUNT * 3) };

  set(light: number, red: number, green: number, blue: number): void {
    const { rgb } = this.state;
    rgb[light * 3] = red;
    rgb[light * 3 + 1] = green;
    rgb[light * 3 + 2] = blue;
  }
}
