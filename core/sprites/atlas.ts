// The JSON that Aseprite writes beside a sheet, as an array or as a hash.
import type { Point, Size } from "../tiles/camera.ts";
import type { Box } from "../tiles/tile-collision.ts";
import type { AnimationSteps } from "./animation.ts";

/** An animation as long as an Image's frames can count. */
const MAX_STEPS = 0xffff;
const MAX_TAGS = 4096;
const MAX_STEPS_IN_ALL = 16 * MAX_STEPS;
const DEFAULT_FRAME_MS = 100;

interface AtlasFrame {
  frame: { x: number; y: number; w: number; h: number };
  rotated?: boolean;
  spriteSourceSize?: { x: number; y: number };
  sourceSize?: { w: number; h: number };
  duration?: number;
}

/** A named run of frames. */
export interface FrameTag {
  name: string;
  from: number;
  to: number;
  /** `forward`, `reverse`, `pingpong` or `pingpong_reverse`. */
  direction?: string;
  /** How many passes it makes, where there and back is two. Without it, or with 0, it loops. */
  repeat?: number | string;
}

export interface SheetAtlas {
  frames: readonly AtlasFrame[] | Readonly<Record<string, AtlasFrame>>;
  meta?: { frameTags?: readonly FrameTag[] };
}

/** The part of a picture that holds a frame, and how far from the frame's corner it goes if the frame was trimmed. */
export interface SheetCell extends Box {
  left: number;
  top: number;
}

/** A named box that is drawn on a sprite in Aseprite, such as a hit box. It holds from its frame until its next. */
export interface SpriteSlice extends Box {
  name: string;
  frame: number;
  /** These two count from the box's corner. */
  pivot?: Point;
  center?: Box;
}

export type NamedAnimations = Readonly<Record<string, AnimationSteps>>;

/** A frame's size is that of the largest. */
export function readAtlas(
  atlas: SheetAtlas,
  picture: Size,
): Size & { cells: SheetCell[]; animations: NamedAnimations } {
  const entries: AtlasFrame[] = Object.values(atlas.frames);
  let [width, height] = [0, 0];
  const cells = entries.map(({ frame, rotated, spriteSourceSize, sourceSize }, place): SheetCell => {
    if (rotated) throw new RangeError(`Frame ${place} is packed on its side. Export the sheet without rotation.`);
    const { x = -1, y = -1, w = 0, h = 0 } = frame ?? {};
    const { x: left, y: top } = spriteSourceSize ?? { x: 0, y: 0 };
    if (![x, y, w, h, left, top, picture.width - x - w, picture.height - y - h].every((size) => size === size >>> 0)) {
      throw new RangeError(
        `Frame ${place} is no rectangle of whole numbers in this ${picture.width}x${picture.height} picture. Export the two together.`,
      );
    }
    width = Math.max(width, sourceSize?.w ?? 0, left + w);
    height = Math.max(height, sourceSize?.h ?? 0, top + h);
    return { x, y, width: w, height: h, left, top };
  });
  const frameMs = entries.map(({ duration }) => duration ?? DEFAULT_FRAME_MS);
  return { width, height, cells, animations: animationsOf(frameMs, atlas.meta?.frameTags ?? []) };
}

/** An animation for each tag, and `all` for every frame. A name that comes again is numbered, from 2. */
export function animationsOf(frameMs: readonly number[], tags: readonly FrameTag[]): NamedAnimations {
  if (tags.length > MAX_TAGS) throw new RangeError(`A sheet has up to ${MAX_TAGS} tags, not ${tags.length}.`);
  const animations = new Map<string, AnimationSteps>();
  let steps = 0;
  const all = tags.some(({ name }) => name === "all") ? [] : [{ name: "all", from: 0, to: frameMs.length - 1 }];
  for (const tag of [...tags, ...all]) {
    let { name } = tag;
    for (let copy = 2; animations.has(name); copy++) name = `${tag.name} ${copy}`;
    const { frames, loop } = playTag(tag, frameMs.length);
    steps += frames.length;
    if (steps > MAX_STEPS_IN_ALL) throw new RangeError(`A sheet's tags have up to ${MAX_STEPS_IN_ALL} steps in all.`);
    animations.set(name, { frames, frameMs: frames.map((frame) => Math.max(frameMs[frame], 1)), loop });
  }
  return Object.fromEntries(animations);
}

function playTag(
  { name, from, to, direction = "", repeat = 0 }: FrameTag,
  count: number,
): { frames: number[]; loop: boolean } {
  const passes = Number(repeat) || 0;
  if (!(from === from >>> 0 && to === to >>> 0 && from <= to && to < count && passes * (to - from + 1) <= MAX_STEPS)) {
    throw new RangeError(`Tag "${name}" goes past the ${count} frames that there are, or past ${MAX_STEPS} steps.`);
  }
  const run = Array.from({ length: to - from + 1 }, (_, step) =>
    direction.endsWith("reverse") ? to - step : from + step,
  );
  const turns = direction.startsWith("pingpong") && run.length > 1;
  if (passes < 1) return { frames: turns ? [...run, ...run.slice(1, -1).reverse()] : run, loop: true };
  const frames = [...run];
  // A frame at which it turns shows once.
  for (let pass = 1; pass < passes; pass++) frames.push(...(turns ? run.reverse().slice(1) : run));
  return { frames, loop: false };
}
