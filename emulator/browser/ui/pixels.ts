import { blueOf, greenOf, redOf } from "../../../core/pixels/color.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";

const screenImage = new ImageData(SCREEN_WIDTH, SCREEN_HEIGHT);

/** Fills `image` with RGB565 pixels. */
export function paintImage(image: ImageData, pixels: Uint16Array): ImageData {
  const { data } = image;
  for (let i = 0; i < pixels.length; i++) {
    data[i * 4] = redOf(pixels[i]);
    data[i * 4 + 1] = greenOf(pixels[i]);
    data[i * 4 + 2] = blueOf(pixels[i]);
    data[i * 4 + 3] = 0xff;
  }
  return image;
}

/** Draws a 160x128 RGB565 frame on a canvas of that size. */
export function drawScreen(canvas: HTMLCanvasElement, screen: Uint16Array): void {
  // WebKit blanks a still canvas that it keeps on the graphics card when something is laid over it.
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(paintImage(screenImage, screen), 0, 0);
}
