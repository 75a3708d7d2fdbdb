export { constrain, map, wrap } from "./arithmetic.ts";
export { type Blend, blendGamma, blendLinear } from "./blit/blend.ts";
export { type BlendModeName, layerBlend } from "./blit/blend-modes.ts";
export { blit, blitScaled } from "./blit/blit.ts";
export { ditherPattern, PatternCanvas } from "./effects/fill-pattern.ts";
export { Halo, type HaloShape, type HaloTexture } from "./effects/halo.ts";
export { LedEffect, type LedShades } from "./effects/led-effect.ts";
export { blueOf, greenOf, type Rgb565, redOf, rgb565, swapBytes } from "./pixels/color.ts";
export { DEFAULT_PALETTE, nearestIndex, type Palette } from "./pixels/palette.ts";
export type { Picture } from "./pixels/picture.ts";
export {
  type ByteLayout,
  convertSurface,
  surfaceFromBytes,
  surfaceFromIndices,
  surfaceToBytes,
} from "./pixels/pixel-conversion.ts";
export { type Canvas, NO_KEY, type Pixel, PixelFormat, Surface, sliceSurface } from "./pixels/surface.ts";
export { Random } from "./random.ts";
export { SCREEN_HEIGHT, SCREEN_WIDTH } from "./screen.ts";
export { drawCircle, drawLine, fillCircle, fillTriangle } from "./shapes.ts";
export { type Renderable, type SliceOutput, SliceRenderer } from "./slice-renderer.ts";
export { Animation, type AnimationSteps } from "./sprites/animation.ts";
export type { SheetAtlas, SpriteSlice } from "./sprites/atlas.ts";
export { Flip } from "./sprites/sprite-frame.ts";
export { type SheetLayout, SpriteSheet } from "./sprites/sprite-sheet.ts";
export { font3x3, font3x5, font5x7 } from "./text/fonts.ts";
export type { GFXfont, GFXglyph } from "./text/text.ts";
export { Camera, type Point, type Size } from "./tiles/camera.ts";
export type { Properties } from "./tiles/layer.ts";
export type { MapDetails, TileDetails } from "./tiles/map-details.ts";
export { type MapObject, ObjectLayer } from "./tiles/object-layer.ts";
export type { Box, Cell, TileTest } from "./tiles/tile-collision.ts";
export { NO_TILE, TileGrid, type TileGridShape } from "./tiles/tile-grid.ts";
export { type LayerOptions, TileLayer } from "./tiles/tile-layer.ts";
export { type LayerId, type RenderOrder, TileMap, type TileMapParts } from "./tiles/tile-map.ts";
export { TileSet } from "./tiles/tile-set.ts";
