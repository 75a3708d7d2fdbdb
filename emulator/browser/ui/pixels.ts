import { blueOf, greenOf, redOf } from "../../../core/pixels/color.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";

const image = new ImageData(SCREEN_WIDTH, SCREEN_HEIGHT);
image.data.fill(0xff);

/** Draws a 160x128 RGB565 frame on a canvas of that size. */
export function drawScreen(canvas: HTMLCanvasElement, screen: Uint16Array): void {
  const { data } = image;
  for (let i = 0; i < screen.length; i++) {
    data[i * 4] = redOf(screen[i]);
    data[i * 4 + 1] = greenOf(screen[i]);
    data[i * 4 + 2] = blueOf(screen[i]);
  }
  // WebKit loses the contents of a canvas that is kept on the graphics card when something is laid over it.
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
}
