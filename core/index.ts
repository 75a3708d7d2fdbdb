export { Animation, type AnimationSteps } from "./animation.ts";
export { type Blend, blendGamma, blendLinear } from "./blend.ts";
export { blit, blitScaled } from "./blit.ts";
export { Camera, type Point, type Size } from "./camera.ts";
export { blueOf, greenOf, type Rgb565, redOf, rgb565, swapBytes } from "./color.ts";
export { ditherPattern, PatternCanvas } from "./fill-pattern.ts";
export { font3x3, font3x5, font5x7 } from "./fonts.ts";
export { Halo, type HaloShape, type HaloTexture } from "./halo.ts";
export { LedEffect, type LedShades } from "./led-effect.ts";
export { DEFAULT_PALETTE, nearestIndex, type Palette } from "./palette.ts";
export type { Picture } from "./picture.ts";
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
export { Flip } from "./sprite-frame.ts";
export { type SheetLayout, SpriteSheet } from "./sprite-sheet.ts";
export { type Canvas, NO_KEY, type Pixel, PixelFormat, Surface, sliceSurface } from "./surface.ts";
export type { GFXfont, GFXglyph } from "./text.ts";
export type { Box, Cell, TileTest } from "./tile-collision.ts";
export { NO_TILE, TileGrid, type TileGridShape } from "./tile-grid.ts";
export { type LayerOptions, type Properties, TileLayer } from "./tile-layer.ts";
export { type LayerId, type MapObject, TileMap, type TileMapParts } from "./tile-map.ts";
export { TileSet } from "./tile-set.ts";
