import { blendLinear, type Canvas, type Pixel, PixelFormat, type Surface } from "gbmeta";
import { runningDrawingState } from "../../../emulator/cart/graphics/drawing-state.ts";
import { Graphics } from "../../../emulator/cart/graphics/graphics.ts";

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

  protected pasteRect(
    x: number,
    y: number,
    source: Surface,
    _imported: boolean,
    sourceX: number,
    sourceY: number,
    width: number,
    height: number,
  ): void {
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++)
        this.canvas.copyPixel(x + column, y + row, source, sourceX + column, sourceY + row);
    }
  }

  protected pasteScaled(
    x: number,
    y: number,
    source: Surface,
    _imported: boolean,
    width: number,
    height: number,
  ): void {
    for (let row = 0; row < Math.abs(height); row++) {
      for (let column = 0; column < Math.abs(width); column++) {
        this.canvas.copyPixel(
          x + column,
          y + row,
          source,
          sample(column, width, source.width),
          sample(row, height, source.height),
        );
      }
    }
  }
}

function sample(position: number, size: number, sourceSize: number): number {
  return size > 0 ? Math.floor((position * sourceSize) / size) : sourceSize - 1 - sample(position, -size, sourceSize);
}
