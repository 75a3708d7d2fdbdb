// The loops of a blit that blends or converts.

import { PaletteMatcher } from "../pixels/palette.ts";
import { PixelFormat, writeNibble } from "../pixels/surface.ts";
import { blendLinear } from "./blend.ts";
import type { BlitLoop } from "./copy-loops.ts";

/** RGB565 onto RGB565, in either byte order. */
export const mixColors: BlitLoop = (target, to, source, from, width, height, blend) => {
  const { view: output } = target;
  const { view: input, key, alpha: opacities } = source;
  const plainTarget = target.format === PixelFormat.rgb565;
  const plainSource = source.format === PixelFormat.rgb565;
  const keyColor = key < 0 ? key : source.decode(key);
  for (let row = 0; row < height; row++) {
    let read = (from + Math.imul(row, source.stride)) | 0;
    let write = (to + Math.imul(row, target.stride)) << 1;
    for (const end = (read + width) | 0; read < end; read++, write = (write + 2) | 0) {
      const alpha = opacities === undefined ? 255 : opacities[read];
      if (alpha === 0) continue;
      let color = input.getUint16(read << 1, plainSource);
      if (color === keyColor) continue;
      if (blend !== undefined) color = blend(output.getUint16(write, plainTarget), color, alpha);
      else if (alpha < 255) color = blendLinear(output.getUint16(write, plainTarget), color, alpha);
      output.setUint16(write, color, plainTarget);
    }
  }
};

let matcher: PaletteMatcher | undefined;

/** RGB565 in either byte order onto indices, as the nearest colours of the target's palette. */
export const matchColors: BlitLoop = (target, to, source, from, width, height, blend) => {
  const { view: output } = target;
  const { view: input, key, alpha: opacities } = source;
  const plainSource = source.format === PixelFormat.rgb565;
  const keyColor = key < 0 ? key : source.decode(key);
  matcher ??= new PaletteMatcher();
  const nearest = matcher;
  nearest.use(target.palette);
  for (let row = 0; row < height; row++) {
    let read = (from + Math.imul(row, source.stride)) | 0;
    let write = (to + Math.imul(row, target.stride)) | 0;
    for (const end = (read + width) | 0; read < end; read++, write = (write + 1) | 0) {
      const alpha = opacities === undefined ? 255 : opacities[read];
      let color = input.getUint16(read << 1, plainSource);
      if (alpha === 0 || color === keyColor) continue;
      if (blend !== undefined || alpha < 255)
        color = (blend ?? blendLinear)(target.decode(target.read(write)), color, alpha) & 0xffff;
      writeNibble(output, write, nearest.match(color));
    }
  }
};

/** Indices onto anything, by way of their colours. */
export const mixIndices: BlitLoop = (target, to, source, from, width, height, blend) => {
  for (let row = 0; row < height; row++) {
    for (let column = 0, write = to + row * target.stride; column < width; column++, write++) {
      const index = source.read(from + row * source.stride + column);
      if (index === source.key) continue;
      const color = source.decode(index);
      target.write(write, target.encode(blend ? blend(target.decode(target.read(write)), color, 255) : color));
    }
  }
};
