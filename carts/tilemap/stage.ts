import { Animation, Camera, Flip, type Gamebuino, SpriteSheet } from "gbmeta";
import fox from "./art/fox.png";
import ghost from "./art/ghost.png";
import key from "./art/key.png";
import { formatTime } from "./progress.ts";
import { ACTOR_SIZE, type Direction, type Quest } from "./quest.ts";
import { label, plate } from "./text.ts";
import { Ink, WORLD_THEMES } from "./themes.ts";

const FOX = new SpriteSheet(fox, ACTOR_SIZE);
const GHOST = new SpriteSheet(ghost, ACTOR_SIZE);
const KEY = new SpriteSheet(key);

/** The fox's sheet has three frames for each way that it faces: standing, then a step with each paw. */
const FIRST_FRAME: Record<Direction, number> = { down: 0, up: 3, right: 6, left: 6 };
const WALKING = new Animation({ frames: [1, 0, 2, 0], frameMs: 100 });
const FLOATING = new Animation({ frames: [0, 1, 2, 1], frameMs: 180 });

export interface Pose {
  facing: Direction;
  walking: boolean;
}

const camera = new Camera();

/** Draws the map, the fox and the ghosts, as they look at a time. */
export function drawStage({ display }: Gamebuino, quest: Quest, { facing, walking }: Pose, timeMs: number): void {
  const { level, fox, ghosts } = quest;
  const { art, palette } = WORLD_THEMES[quest.worldIndex];
  display.setPalette(palette);
  display.clear(Ink.black);
  level.tileSet = art;
  camera.follow(fox, level);
  level.draw(display, camera, timeMs);

  const frame = FIRST_FRAME[facing] + (walking ? WALKING.frameAt(timeMs) : 0);
  FOX.draw(display, fox.x - camera.x, fox.y - camera.y, frame, facing === "left" ? Flip.horizontal : Flip.none);
  for (const { x, y } of ghosts) {
    GHOST.draw(display, x - camera.x, y - camera.y, FLOATING.frameAt(timeMs), fox.x < x ? Flip.horizontal : Flip.none);
  }
}

/** The inventory and the clock. */
export function drawStatus(gb: Gamebuino, keys: number, frames: number): void {
  plate(gb, 2, 2, 27, 13, Ink.orange);
  KEY.draw(gb.display, 6, 6);
  label(gb, String(keys), 6, keys > 0 ? Ink.gold : Ink.white, { x: 22 });
  plate(gb, 131, 2, 27, 13, Ink.orange);
  label(gb, formatTime(frames), 6, Ink.white, { x: 145 });
}
