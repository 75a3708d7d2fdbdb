import { blendLinear, type Canvas, type Pixel, PixelFormat, type Surface } from "gbmeta";
import { runningDrawingState } from "../../../emulator/cart/graphics/drawing-state.ts";
import { Graphics } from "../../../emulator/cart/graphics/graphics.ts";
import type { Crop, Drawable } from "../../../emulator/cart/graphics/library-images.ts";

/** Puts everything down one clipped pixel at a time. */
class PlainCanvas implements Canvas {
  readonly width: number;
  readonly height: number;
  readonly top = 0;

  constructor(readonly surface: Surface) {
    this.width = surface.width;
    this.height = surface.height;
  }

  plot(x: number, y: number, pixel: Pixel): void {
    this.surface.plot(x, y, pixel);
  }

  fillRect(x: number, y: number, width: number, height: number, pixel: Pixel): void {
    for (let row = y; row < y + height; row++) {
      for (let column = x; column < x + width; column++) this.plot(column, row, pixel);
    }
  }

  fill(pixel: Pixel): void {
    this.fillRect(0, 0, this.width, this.height, pixel);
  }

  copyPixel(x: number, y: number, source: Surface, sourceX: number, sourceY: number): void {
    const { surface } = this;
    const pixel = source.getPixel(sourceX, sourceY);
    const alpha = source.alpha?.[sourceY * source.stride + sourceX] ?? 255;
    if (pixel === source.key) return;
    if (alpha < 255) this.plot(x, y, surface.encode(blendLinear(surface.decode(surface.getPixel(x, y)), pixel, alpha)));
    else this.plot(x, y, source.format === surface.format ? pixel : surface.encode(source.decode(pixel)));
  }
}

/** The drawing calls with no fast path. */
export class PlainGraphics extends Graphics {
  protected readonly canvas: PlainCanvas;

  constructor(surface: Surface) {
    super(runningDrawingState());
    this.canvas = new PlainCanvas(surface);
    this.indexed = surface.format === PixelFormat.indexed4;
  }

  protected paste(x: number, y: number, { surface }: Drawable, crop?: Crop): void {
    const { width, height } = crop ?? surface;
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        this.canvas.copyPixel(x + column, y + row, surface, (crop?.x ?? 0) + column, (crop?.y ?? 0) + row);
      }
    }
  }

  protected pasteScaled(x: number, y: number, { surface }: Drawable, width: number, height: number): void {
    for (let row = 0; row < Math.abs(height); row++) {
      const sourceY = sample(row, height, surface.height);
      for (let column = 0; column < Math.abs(width); column++) {
        this.canvas.copyPixel(x + column, y + row, surface, sample(column, width, surface.width), sourceY);
      }
    }
  }
}

function sample(position: number, size: number, sourceSize: number): number {
  return size > 0 ? Math.floor((position * sourceSize) / size) : sourceSize - 1 - sample(position, -size, sourceSize);
}
