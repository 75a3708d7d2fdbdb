import { swapBytes } from "../../../../core/pixels/color.ts";
import { convertSurface, HALF_OPAQUE } from "../../../../core/pixels/pixel-conversion.ts";
import { NO_KEY, PixelFormat } from "../../../../core/pixels/surface.ts";
import { cutFrames, type FrameOptions, type Frames } from "../pictures/frames.ts";
import type { RgbaImage } from "../pictures/rgba-image.ts";

const MAX_INDEXED_SIDE = 0xff;
const MODE_RGB565 = 0;
const MODE_INDEX = 1;
/** Any index above 15 says that there is no transparent one. */
const NO_TRANSPARENT_INDEX = 0xff;

export type ArrayTarget = "tft" | "display" | "index";

/** A picture laid out as one of the console's drawing calls takes it. */
export interface SourceArray {
  purpose: string;
  /** What goes before the pixels, by name. */
  header: Record<string, number>;
  pixels: Uint8Array | Uint16Array;
  valuesPerRow: number;
  /** What a program needs to know where there is no header, by the end of its name. */
  constants: Record<string, number>;
}

export function toImageArray(
  image: RgbaImage,
  target: ArrayTarget,
  options: FrameOptions & { frameLoop: number },
): SourceArray {
  // These arrays have a key, and no alpha.
  for (let at = 3; at < image.rgba.length; at += 4) image.rgba[at] = image.rgba[at] < HALF_OPAQUE ? 0 : 255;
  const frames = cutFrames(image, options);
  if (frames.surface.alpha) throw new Error("It uses every colour, which leaves none for its transparent pixels.");
  return { tft: forPanel, display: forDisplay, index: forIndexedDisplay }[target](frames, options.frameLoop);
}

function forPanel({ surface: { width, height, pixels, key }, count }: Frames): SourceArray {
  return {
    purpose: "byte-swapped RGB565, for gb.tft.sendBuffer",
    header: {},
    pixels: pixels.map(swapBytes),
    valuesPerRow: width,
    constants: {
      Width: width,
      Height: height / count,
      Frames: count,
      ...(key !== NO_KEY && { Transparent: swapBytes(key) }),
    },
  };
}

function forDisplay({ surface: { width, height, pixels, key }, count }: Frames, frameLoop: number): SourceArray {
  return {
    purpose: "RGB565, for an Image",
    header: {
      width,
      height: height / count,
      frames: count,
      "frame loop": frameLoop,
      "transparent colour (0 for none)": Math.max(key, 0),
      "colour mode": MODE_RGB565,
    },
    pixels,
    valuesPerRow: width,
    constants: {},
  };
}

function forIndexedDisplay({ surface, count }: Frames, frameLoop: number): SourceArray {
  const [width, height] = [surface.width, surface.height / count];
  if (Math.max(width, height) > MAX_INDEXED_SIDE) {
    throw new Error(
      `An indexed frame has up to ${MAX_INDEXED_SIDE} pixels a side, not ${width}x${height}. Use --frame.`,
    );
  }
  const { pixels, stride, key } = convertSurface(surface, PixelFormat.indexed4);
  return {
    purpose: "the console's 16 colours, two pixels a byte, for an Image",
    header: {
      width,
      height,
      "frames, low byte": count & 0xff,
      "frames, high byte": count >> 8,
      "frame loop": frameLoop,
      "transparent index (above 15 for none)": key === NO_KEY ? NO_TRANSPARENT_INDEX : key,
      "colour mode": MODE_INDEX,
    },
    pixels,
    valuesPerRow: stride / 2,
    constants: {},
  };
}
