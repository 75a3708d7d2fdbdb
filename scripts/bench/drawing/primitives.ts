import { Color, ColorMode, DEFAULT_PALETTE, type Graphics, Image, Random, surfaceFromIndices } from "gbmeta";
import { PlainGraphics } from "./plain-graphics.ts";

export type Mode = "rgb565" | "index";

export interface DrawingCase {
  name: string;
  mode: Mode;
  clipped: boolean;
  draw(): void;
}

const SIZE = 16;
const KEY_INDEX = 14;

/** A sprite's indices: noise, of which about a quarter is the key. */
const random = new Random(1);
const indices = Array.from({ length: SIZE * SIZE }, () =>
  random.below(4) === 0 ? KEY_INDEX : random.below(KEY_INDEX),
);
const packed = indices.flatMap((index, i) => (i & 1 ? [] : (index << 4) | indices[i + 1]));

const colorSprite = new Image([
  SIZE,
  SIZE,
  1,
  0,
  DEFAULT_PALETTE[KEY_INDEX],
  0,
  ...indices.map((index) => DEFAULT_PALETTE[index]),
]);
const keyedSprite = new Image([SIZE, SIZE, 1, 0, 0, KEY_INDEX, 1, ...packed]);
const opaqueSprite = new Image([SIZE, SIZE, 1, 0, 0, 0xff, 1, ...packed]);
const importedSprite = Image.fromSurface(colorSprite.surface);
const softSurface = surfaceFromIndices(indices, DEFAULT_PALETTE, SIZE, SIZE);
softSurface.alpha = Uint8Array.from(indices, () => random.below(256));
const softSprite = Image.fromSurface(softSurface);
const bitmap = Uint8Array.of(SIZE, SIZE, ...packed.slice(0, 2 * SIZE));

/** Each gives a call that draws with its top left corner at (x, y). */
const PRIMITIVES: Record<string, (target: Graphics, x: number, y: number) => () => void> = {
  fill: (target) => () => target.fill(Color.red),
  drawPixel: (target, x, y) => () => target.drawPixel(x, y),
  "fillRect 32x32": (target, x, y) => () => target.fillRect(x, y, 32, 32),
  "drawRect 32x32": (target, x, y) => () => target.drawRect(x, y, 32, 32),
  "drawLine 80 px": (target, x, y) => () => target.drawLine(x, y, x + 79, y + 40),
  "drawRoundRect 32x32": (target, x, y) => () => target.drawRoundRect(x, y, 32, 32, 6),
  "fillRoundRect 32x32": (target, x, y) => () => target.fillRoundRect(x, y, 32, 32, 6),
  "drawCircle r 16": (target, x, y) => () => target.drawCircle(x + 16, y + 16, 16),
  "fillCircle r 16": (target, x, y) => () => target.fillCircle(x + 16, y + 16, 16),
  "fillTriangle 32x32": (target, x, y) => () => target.fillTriangle(x, y, x + 31, y + 12, x + 9, y + 31),
  "drawBitmap 16x16": (target, x, y) => () => target.drawBitmap(x, y, bitmap),
  "drawImage 16x16 RGB565, keyed": (target, x, y) => () =>
    target.drawImage(x, y, target.colorMode === ColorMode.index ? importedSprite : colorSprite),
  "drawImage 16x16 indexed, keyed": (target, x, y) => () => target.drawImage(x, y, keyedSprite),
  "drawImage 16x16 indexed, opaque": (target, x, y) => () => target.drawImage(x, y, opaqueSprite),
  "drawImage 16x16 with alpha": (target, x, y) => () => target.drawImage(x, y, softSprite),
  "drawImage mirrored": (target, x, y) => () => target.drawImage(x, y, keyedSprite, -SIZE, SIZE),
  "drawImage scaled to 32x32": (target, x, y) => () => target.drawImage(x, y, keyedSprite, 32, 32),
  "print 20 characters": (target, x, y) => () => target.print(x, y, "Score 12345 Lives 67"),
};

/** Every primitive in both modes, inside the picture and across its top left corner. */
export function prepareCases(plain: boolean): DrawingCase[] {
  return (["rgb565", "index"] as const).flatMap((mode) => {
    const image = mode === "index" ? new Image(160, 128, ColorMode.index) : new Image(80, 64);
    const target = plain ? new PlainGraphics(image.surface) : image;
    target.setColor(Color.yellow);
    target.setFontSize(mode === "index" ? 2 : 1);
    return Object.entries(PRIMITIVES).flatMap(([name, primitive]) =>
      (name === "fill" ? [false] : [false, true]).map((clipped): DrawingCase => {
        const [x, y] = clipped ? [-5, -3] : [0, 8];
        return { name, mode, clipped, draw: primitive(target, x, y) };
      }),
    );
  });
}
