export { blueOf, greenOf, type Rgb565, redOf, rgb565, swapBytes } from "./color.ts";
export { Halo, type HaloShape, type HaloTexture } from "./halo.ts";
export { Random } from "./random.ts";
export { SCREEN_HEIGHT, SCREEN_WIDTH } from "./screen.ts";
export { type Renderable, type SliceOutput, SliceRenderer } from "./slice-renderer.ts";
