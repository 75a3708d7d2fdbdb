// The rules of the game. They know nothing of pictures, sound or the console.
import type { Box, Point, Size, TileMap } from "gbmeta";
import { createLevel } from "./level.ts";
import { isSolid, Tile } from "./tiles.ts";
import type { World } from "./worlds.ts";

export const ACTOR_SIZE: Size = { width: 12, height: 15 };
const FRAMES_PER_GHOST_STEP = 4;

export type Direction = "left" | "right" | "up" | "down";
export type QuestEvent = "key" | "door" | "world" | "caught" | "won";

/** In the order that they are tried. */
export const DIRECTIONS: readonly Direction[] = ["left", "right", "up", "down"];
const STEPS = { left: { x: -1, y: 0 }, right: { x: 1, y: 0 }, up: { x: 0, y: -1 }, down: { x: 0, y: 1 } };

/** One attempt, from a world's entry point until the fox is caught or reaches the beacon. */
export class Quest {
  readonly fox: Box;
  ghosts: Box[] = [];
  keys = 0;
  frames = 0;
  outcome: "caught" | "won" | undefined = undefined;
  /** The maps of the worlds seen so far, with their keys taken and doors opened. */
  private readonly levels: TileMap[] = [];

  constructor(
    private readonly worlds: readonly World[],
    public worldIndex: number,
    private readonly notify: (event: QuestEvent) => void,
  ) {
    this.fox = actorAt(worlds[worldIndex].entry);
    this.placeGhosts();
  }

  get level(): TileMap {
    this.levels[this.worldIndex] ??= createLevel(this.worlds[this.worldIndex]);
    return this.levels[this.worldIndex];
  }

  /** Plays one frame with these directions held. */
  update(held: readonly Direction[]): void {
    if (this.outcome) return;
    this.frames++;
    for (const direction of DIRECTIONS) {
      if (held.includes(direction)) this.stepFox(STEPS[direction]);
      if (this.outcome) return;
    }
    const { fox, ghosts, level } = this;
    if (this.frames % FRAMES_PER_GHOST_STEP === 0) {
      for (const ghost of ghosts) level.move(ghost, Math.sign(fox.x - ghost.x), Math.sign(fox.y - ghost.y), isSolid);
    }
    if (ghosts.some((ghost) => overlap(ghost, fox))) this.end("caught");
  }

  private stepFox(step: Point): void {
    const { fox, level } = this;
    const next = actorAt({ x: fox.x + step.x, y: fox.y + step.y });
    if (next.x < 0 || next.x + next.width > level.width) this.cross(step.x);
    else if (level.collides(next, isSolid)) this.bump(next);
    else Object.assign(fox, next);
  }

  /** The fox stays where it is, but takes or opens what it ran into. */
  private bump(box: Box): void {
    if (this.replace(box, Tile.key, Tile.floor)) {
      this.keys++;
      this.notify("key");
    } else if (this.keys > 0 && this.replace(box, Tile.closedDoor, Tile.openDoor)) {
      this.keys--;
      this.notify("door");
    } else if (this.level.collides(box, (tile) => tile === Tile.beacon)) {
      this.end("won");
    }
  }

  private replace(box: Box, from: Tile, to: Tile): boolean {
    const cell = this.level.findTile(box, (tile) => tile === from);
    if (cell) this.level.layer().grid.setTypeAt(cell.column, cell.row, to);
    return cell !== undefined;
  }

  /** Enters the world to the east (1) or west (-1), if there is one. */
  private cross(side: number): void {
    if (!this.worlds[this.worldIndex + side]) return;
    this.worldIndex += side;
    this.fox.x = side > 0 ? 0 : this.level.width - this.fox.width;
    this.placeGhosts();
    this.notify("world");
  }

  private placeGhosts(): void {
    this.ghosts = this.worlds[this.worldIndex].ghosts.map(actorAt);
  }

  private end(outcome: "caught" | "won"): void {
    this.outcome = outcome;
    this.notify(outcome);
  }
}

function actorAt({ x, y }: Point): Box {
  return { x, y, width: ACTOR_SIZE.width, height: ACTOR_SIZE.height };
}

function overlap(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) < ACTOR_SIZE.width && Math.abs(a.y - b.y) < ACTOR_SIZE.height;
}
