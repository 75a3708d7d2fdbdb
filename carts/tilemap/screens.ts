import { Button, type Gamebuino } from "gbmeta";
import { shine, signal } from "./feedback.ts";
import { type Checkpoint, FRAME_RATE, formatTime, loadCheckpoint, START, saveCheckpoint, saveWin } from "./progress.ts";
import { DIRECTIONS, Quest } from "./quest.ts";
import { drawStage, drawStatus, type Pose } from "./stage.ts";
import { label, plate } from "./text.ts";
import { DAWN, Ink, NIGHT } from "./themes.ts";
import { WORLDS } from "./worlds.ts";

export interface Screen {
  readonly name: "title" | "play" | "victory";
  readonly quest?: Quest;
  /** Plays a frame, and gives the next screen if it is time for one. */
  update(): Screen | undefined;
  draw(): void;
}

const NAME_FRAMES = 2 * FRAME_RATE;

export function titleScreen(gb: Gamebuino): Screen {
  const saved = loadCheckpoint(gb);
  const resumable = saved.world > 0;
  return {
    name: "title",
    update(): Screen | undefined {
      if (gb.buttons.pressed(Button.a)) return playScreen(gb, saved);
      if (!resumable || !gb.buttons.pressed(Button.b)) return undefined;
      saveCheckpoint(gb, START);
      return playScreen(gb, START);
    },
    draw(): void {
      gb.display.setPalette(NIGHT.palette);
      NIGHT.art.draw(gb.display, 0, 0);
      drawFireflies(gb);
      label(gb, "LIGHT THE BEACON", 41, Ink.ice, { x: 52 });
      label(gb, resumable ? `A: ${WORLDS[saved.world].name}   B: NEW GAME` : "PRESS A", 120, blinking(gb));
      shine(gb);
    },
  };
}

function playScreen(gb: Gamebuino, from: Checkpoint): Screen {
  const pose: Pose = { facing: "down", walking: false };
  const elapsedFrames = (): number => from.frames + quest.frames;
  let checkpoint = from;
  let enteredFrame = 0;
  const quest: Quest = new Quest(WORLDS, from.world, (event) => {
    signal(gb, event);
    if (event === "world") enteredFrame = quest.frames;
    if (quest.worldIndex <= checkpoint.world) return;
    checkpoint = { world: quest.worldIndex, frames: elapsedFrames() };
    saveCheckpoint(gb, checkpoint);
  });
  gb.sound.playOK();
  return {
    name: "play",
    quest,
    update(): Screen | undefined {
      if (quest.outcome === "caught") return gb.buttons.pressed(Button.a) ? playScreen(gb, checkpoint) : undefined;
      const held = DIRECTIONS.filter((direction) => gb.buttons.repeat(Button[direction], 0));
      pose.facing = held[0] ?? pose.facing;
      pose.walking = held.length > 0;
      quest.update(held);
      return quest.outcome === "won" ? winScreen(gb, elapsedFrames()) : undefined;
    },
    draw(): void {
      drawStage(gb, quest, pose, quest.frames * gb.getTimePerFrame());
      drawStatus(gb, quest.keys, elapsedFrames());
      if (quest.outcome === "caught") drawGameOver(gb);
      else if (quest.frames < enteredFrame + NAME_FRAMES) drawWorldName(gb, WORLDS[quest.worldIndex].name);
      shine(gb, quest);
    },
  };
}

function winScreen(gb: Gamebuino, frames: number): Screen {
  const bestFrames = saveWin(gb, frames);
  return {
    name: "victory",
    update: (): Screen | undefined => (gb.buttons.pressed(Button.a) ? titleScreen(gb) : undefined),
    draw(): void {
      gb.display.setPalette(DAWN.palette);
      DAWN.art.draw(gb.display, 0, 0);
      label(gb, "VICTORY!", 8, Ink.gold, { x: 52, size: 2 });
      label(gb, "THE BEACON BURNS AGAIN", 23, Ink.white, { x: 52 });
      label(gb, `TIME ${formatTime(frames)}  BEST ${formatTime(bestFrames)}`, 32, Ink.white, { x: 52 });
      label(gb, "PRESS A", 120, blinking(gb));
      shine(gb);
    },
  };
}

function drawFireflies(gb: Gamebuino): void {
  for (let fly = 1; fly <= 8; fly++) {
    const phase = gb.millis() / 900 + fly * fly;
    const x = 12 * fly + 8 * Math.sin(phase * 0.7);
    gb.display.drawPixel(x, 96 + 10 * Math.cos(phase + fly), Math.sin(phase * 4) > 0 ? Ink.gold : Ink.orange);
  }
}

function drawWorldName(gb: Gamebuino, name: string): void {
  plate(gb, 46, 2, 68, 13, Ink.orange);
  label(gb, name, 6, Ink.white);
}

// Above the middle of the screen, where the fox usually is.
function drawGameOver(gb: Gamebuino): void {
  plate(gb, 36, 17, 88, 31, Ink.red);
  label(gb, "GAME OVER", 23, Ink.red, { size: 2 });
  label(gb, "A: TRY AGAIN", 37, blinking(gb));
}

function blinking(gb: Gamebuino): Ink {
  return gb.millis() % 800 < 400 ? Ink.white : Ink.gold;
}
