export { type Blend, blendGamma, blendLinear } from "./blend.ts";
export { blit, blitScaled } from "./blit.ts";
export { blueOf, greenOf, type Rgb565, redOf, rgb565, swapBytes } from "./color.ts";
export { Halo, type HaloShape, type HaloTexture } from "./halo.ts";
export { DEFAULT_PALETTE, nearestIndex, type Palette } from "./palette.ts";
export {
  type ByteLayout,
  convertSurface,
  surfaceFromBytes,
  surfaceFromIndices,
  surfaceToBytes,
} from "./pixel-conversion.ts";
export { Random } from "./random.ts";
export { SCREEN_HEIGHT, SCREEN_WIDTH } from "./screen.ts";
export { drawCircle, drawLine, fillCircle, fillTriangle } from "./shapes.ts";
export { type Renderable, type SliceOutput, SliceRenderer } from "./slice-renderer.ts";
export { type Canvas, NO_KEY, type Pixel, PixelFormat, Surface, sliceSurface } from "./surface.ts";
