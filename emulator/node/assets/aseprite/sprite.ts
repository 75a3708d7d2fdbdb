// An Aseprite file's frames as Aseprite exports them: the visible layers laid on one another.
import type Aseprite from "ase-parser";
import { multiply } from "../../../../core/blit/blend-modes.ts";
import { rgb565 } from "../../../../core/pixels/color.ts";
import { animationsOf } from "../../../../core/sprites/atlas.ts";
import type { Point } from "../../../../core/tiles/camera.ts";
import type { Artwork, RgbaImage } from "../pictures/rgba-image.ts";
import { COLOR_BLENDS, layPixel, OLD_COLOR_BLENDS } from "./blend.ts";
import { celImage } from "./cels.ts";
import { type AsepriteFile, HAS_GROUP_BLENDING, HAS_LAYER_OPACITY, parseAseprite } from "./parse.ts";

const GROUP_LAYER = 1;
/** A linked cel takes a few bytes, so a small file could ask for any amount of work. */
const MAX_LAID_PIXELS = 8 * 4096 * 4096;

/** A visible layer. `members` are those of a group that is blended as one picture. */
interface Shown {
  index: number;
  members?: Shown[];
}

export function decodeAseprite(file: Buffer): Artwork {
  const sprite = parseAseprite(file);
  const { width, height, frames, tags, slices } = sprite;
  const pixels = width * height;
  const rgba = new Uint8Array(pixels * frames.length * 4);
  const indices =
    sprite.colorDepth === 8 ? new Uint8Array(pixels * frames.length).fill(sprite.paletteIndex) : undefined;
  const painter = new FramePainter(sprite);
  const layers = shownLayers(sprite);
  for (let frame = 0; frame < frames.length; frame++) {
    const [start, end] = [frame * pixels, (frame + 1) * pixels];
    const canvas = { width, height, rgba: rgba.subarray(start * 4, end * 4), indices: indices?.subarray(start, end) };
    painter.paint(canvas, layers, frame);
  }
  const palette = Array.from(sprite.palette?.colors ?? [], (color) =>
    color ? rgb565(color.red, color.green, color.blue) : 0,
  );
  const frameTags = tags.map(({ animDirection = "", ...tag }) => ({
    ...tag,
    // A tag may reach past frames that were deleted.
    from: Math.min(tag.from, frames.length - 1),
    to: Math.min(tag.to, frames.length - 1),
    direction: animDirection.toLowerCase().replace("-", ""),
  }));
  return {
    image: { width, height: height * frames.length, rgba, palette, indices },
    count: frames.length,
    animations: animationsOf(
      frames.map(({ frameDuration }) => frameDuration),
      frameTags,
    ),
    slices: slices.flatMap(({ name, keys }) =>
      keys.map(({ frameNumber, patch, ...box }) => ({ name, frame: frameNumber, ...box, center: patch })),
    ),
  };
}

function shownLayers({ layers, flags }: AsepriteFile): Shown[] {
  const top: Shown[] = [];
  /** For each level of nesting, the list that its layers join, or nothing inside a hidden group. */
  const lists: (Shown[] | undefined)[] = [top];
  for (const [index, layer] of layers.entries()) {
    const level = layer.layerChildLevel;
    const list = layer.flags.visible && !layer.flags.reference ? lists[level] : undefined;
    if (layer.type !== GROUP_LAYER) list?.push({ index });
    else if (list && flags & HAS_GROUP_BLENDING) {
      const members: Shown[] = [];
      list.push({ index, members });
      lists[level + 1] = members;
    } else lists[level + 1] = list;
  }
  return top;
}

class FramePainter {
  /** By frame, then by layer. */
  private readonly cels: Map<number, Aseprite.Cel>[];
  private laidPixels = 0;

  constructor(private readonly sprite: AsepriteFile) {
    this.cels = sprite.frames.map(({ cels }) => new Map(cels.map((cel) => [cel.layerIndex, cel])));
  }

  paint(canvas: RgbaImage, layers: Shown[], frame: number): void {
    const cels = this.cels[frame];
    // A cel's z-index moves it that many layers forward.
    const lift = ({ index }: Shown): number => cels.get(index)?.zIndex ?? 0;
    for (const { index, members } of layers.toSorted(
      (a, b) => a.index + lift(a) - b.index - lift(b) || lift(a) - lift(b),
    )) {
      const layer = this.sprite.layers[index];
      const cel = cels.get(index);
      if (members) {
        const group = { ...canvas, rgba: new Uint8Array(canvas.rgba.length), indices: canvas.indices?.slice() };
        this.paint(group, members, frame);
        this.lay(canvas, group, { x: 0, y: 0 }, layer, 255);
      } else if (cel) {
        const drawn = (cel.link !== undefined && this.cels[cel.link].get(index)) || cel;
        this.lay(canvas, celImage(this.sprite, drawn, layer), { x: cel.xpos, y: cel.ypos }, layer, cel.opacity);
      }
    }
  }

  private lay(canvas: RgbaImage, image: RgbaImage, { x, y }: Point, layer: Aseprite.Layer, celOpacity: number): void {
    this.laidPixels += image.width * image.height;
    if (this.laidPixels > MAX_LAID_PIXELS)
      throw new Error("its cels are over the limit of eight times 4096x4096 pixels");
    const blend = (this.sprite.isOld ? OLD_COLOR_BLENDS : COLOR_BLENDS)[layer.blendMode - 1];
    if (layer.blendMode > 0 && !blend)
      throw new Error(`layer "${layer.name}" has the unknown blend mode ${layer.blendMode}`);
    const opacity = multiply(celOpacity, this.sprite.flags & HAS_LAYER_OPACITY ? layer.opacity : 255);
    const [left, right] = [Math.max(x, 0), Math.min(x + image.width, canvas.width)];
    for (let row = Math.max(y, 0); row < Math.min(y + image.height, canvas.height); row++) {
      for (let column = left; column < right; column++) {
        const [to, from] = [row * canvas.width + column, (row - y) * image.width + column - x];
        if (image.rgba[from * 4 + 3] === 0) continue;
        layPixel(canvas.rgba, to * 4, image.rgba, from * 4, opacity, blend);
        if (canvas.indices && image.indices) canvas.indices[to] = image.indices[from];
      }
    }
  }
}
