import type { Blend } from "../../../core/blit/blend.ts";
import { blit, blitScaled } from "../../../core/blit/blit.ts";
import { swapBytes } from "../../../core/pixels/color.ts";
import { HALF_OPAQUE } from "../../../core/pixels/pixel-conversion.ts";
import { type Canvas, NO_KEY, type Pixel, PixelFormat, Surface } from "../../../core/pixels/surface.ts";
import { SCREEN_HEIGHT, SCREEN_PIXELS, SCREEN_WIDTH } from "../../../core/screen.ts";
import { expandToScreen } from "./expand-to-screen.ts";
import type { Crop, Drawable } from "./library-images.ts";

/** Sends a rectangle of byte-swapped pixels to the panel, and waits for it. */
type SendRect = (x: number, y: number, pixels: Uint16Array, width: number, height: number) => void;

/** Blits a picture on a part of the screen whose first column is `left`. */
type DrawPart = (part: Surface, left: number, blend?: Blend) => void;

const colorAlone: Blend = (_under, over) => over;
const alphaAlone: Blend = (_under, _over, alpha) => alpha;

/** The panel as a canvas: whatever is drawn becomes rectangles on the bus, which cannot read the panel back. */
export class PanelCanvas implements Canvas {
  width: number = SCREEN_WIDTH;
  height: number = SCREEN_HEIGHT;
  readonly top = 0;
  private readonly pixels = new Uint16Array(SCREEN_PIXELS);
  private readonly pixelPairs = new Int32Array(this.pixels.buffer);

  constructor(private readonly send: SendRect) {}

  plot(x: number, y: number, pixel: Pixel): void {
    this.fillRect(x, y, 1, 1, pixel);
  }

  fill(pixel: Pixel): void {
    this.fillRect(0, 0, this.width, this.height, pixel);
  }

  fillRect(x: number, y: number, width: number, height: number, pixel: Pixel): void {
    this.clip(x, y, width, height, (left, top, columns, rows) => {
      this.send(left, top, this.pixels.fill(swapBytes(pixel), 0, columns * rows), columns, rows);
    });
  }

  paste(x: number, y: number, picture: Drawable, crop: Crop): void {
    const { surface } = picture;
    const skipX = Math.max(-crop.x, 0);
    const skipY = Math.max(-crop.y, 0);
    const width = Math.min(crop.width, surface.width - crop.x) - skipX;
    const height = Math.min(crop.height, surface.height - crop.y) - skipY;
    this.sendPicture(x + skipX, y + skipY, width, height, picture, (part, left, blend) =>
      blit(part, x - left, y, surface, crop.x, crop.y, crop.width, crop.height, blend),
    );
  }

  pasteScaled(x: number, y: number, picture: Drawable, width: number, height: number): void {
    const { surface } = picture;
    const coversScreen = x === 0 && y === 0 && width === this.width && height === this.height && !hasHoles(picture);
    if (coversScreen && expandToScreen(surface, this.pixelPairs, width, height)) {
      this.send(0, 0, this.pixels, width, height);
    } else if (surface.pixels.length > 0) {
      this.sendPicture(x, y, Math.abs(width), Math.abs(height), picture, (part, left, blend) =>
        blitScaled(part, x - left, y, surface, width, height, blend),
      );
    }
  }

  /** Sends the rectangle that `draw` puts the picture in. */
  private sendPicture(x: number, y: number, width: number, height: number, picture: Drawable, draw: DrawPart): void {
    this.clip(x, y, width, height, (left, top, columns, rows) => {
      const part = new Surface(PixelFormat.rgb565Swapped, columns, rows, this.pixels);
      part.top = top;
      if (hasHoles(picture)) {
        this.sendSolidRuns(part, left, draw);
        return;
      }
      const { surface } = picture;
      const { key } = surface;
      surface.key = NO_KEY;
      draw(part, left);
      surface.key = key;
      this.send(left, top, this.pixels, columns, rows);
    });
  }

  private sendSolidRuns(part: Surface, left: number, draw: DrawPart): void {
    const { width, height, top } = part;
    const opacity = new Surface(PixelFormat.rgb565, width, height);
    opacity.top = top;
    draw(opacity, left, alphaAlone);
    draw(part, left, colorAlone);
    for (let row = 0, rowStart = 0; row < height; row++, rowStart += width) {
      for (let start = 0, end = 0; start < width; start = ++end) {
        while (end < width && opacity.read(rowStart + end) >= HALF_OPAQUE) end++;
        if (end > start) this.send(left + start, top + row, this.pixels.subarray(rowStart + start), end - start, 1);
      }
    }
  }

  private clip(
    x: number,
    y: number,
    width: number,
    height: number,
    visit: (left: number, top: number, columns: number, rows: number) => void,
  ): void {
    const left = Math.max(x, 0);
    const top = Math.max(y, 0);
    const columns = Math.min(x + width, this.width) - left;
    const rows = Math.min(y + height, this.height) - top;
    if (columns > 0 && rows > 0) visit(left, top, columns, rows);
  }
}

/** Quirk tft-key: the library sends an image's key colour along with the rest. */
function hasHoles({ imported, surface }: Drawable): boolean {
  return imported && (surface.key !== NO_KEY || surface.alpha !== undefined);
}
