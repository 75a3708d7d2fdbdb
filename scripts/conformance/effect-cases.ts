import { ColorMode, LedEffect, type LedShades, PixelFormat, SliceRenderer, Surface, swapBytes } from "gbmeta";
import { createLitFloor } from "../../carts/shading/lit-floor.ts";
import { createFloor } from "../../carts/tiling/floor.ts";
import { Rolling } from "../../carts/tiling/rolling.ts";
import { frameChecksum } from "../../emulator/node/pictures/frame-checksum.ts";
import { expectSame, startCart } from "./checking.ts";

interface ShadingFrameCase {
  shaded: boolean;
  offsetX: number;
  offsetY: number;
  crc32: string;
  crc32Swapped: string;
}

interface MotionCase {
  steps: { down: number; offsetX: number; offsetY: number; vx: number; vy: number }[];
}

interface IndexPicture {
  width: number;
  height: number;
  rows: number[][];
}

interface LedCase extends LedShades {
  source: IndexPicture;
  expected: IndexPicture;
}

/** The tiling or shading cart's floor. The recorded frames have no ball. */
export function checkShadingFrame({ shaded, offsetX, offsetY, crc32, crc32Swapped }: ShadingFrameCase): void {
  const renderer = new SliceRenderer();
  renderer.subscribe((shaded ? createLitFloor : createFloor)({ x: offsetX, y: offsetY }));
  const machine = startCart({
    setup: (gb) => gb.display.init(0, 0, ColorMode.rgb565),
    loop: (gb) => renderer.render(gb.tft),
  });
  machine.step(0);
  expectSame("the frame's CRC", frameChecksum(machine.readScreen()), crc32);
  expectSame("the swapped frame's CRC", frameChecksum(machine.readScreen().map(swapBytes)), crc32Swapped);
}

export function checkMotion({ steps }: MotionCase): void {
  const rolling = new Rolling();
  const machine = startCart({ loop: (gb) => rolling.update(gb) });
  steps.forEach(({ down, offsetX, offsetY, vx, vy }, step) => {
    machine.step(down);
    const actual = [rolling.x, rolling.y, rolling.horizontal.speed, rolling.vertical.speed];
    expectSame(`offset and speed at step ${step + 1}`, actual, [offsetX, offsetY, Math.fround(vx), Math.fround(vy)]);
  });
}

export function checkLed({ lighter, darker, source, expected }: LedCase): void {
  const surface = new Surface(PixelFormat.indexed4, expected.width, expected.height);
  for (const [y, row] of source.rows.entries()) {
    for (const [x, index] of row.entries()) surface.plot(x, y, index);
  }
  new LedEffect({ lighter, darker }).expand(surface);
  for (const [y, row] of expected.rows.entries()) {
    expectSame(
      `row ${y}`,
      row.map((_, x) => surface.getPixel(x, y)),
      row,
    );
  }
}
