// What the player hears, and sees on the console's lights.
import { Color, type Gamebuino } from "gbmeta";
import type { Quest, QuestEvent } from "./quest.ts";

/** A pattern for gb.sound.play, from pairs of a pitch, in semitones above a low A sharp, and a length in frames. */
function tune(...notes: [pitch: number, frames: number][]): number[] {
  return notes.map(([pitch, frames]) => ((frames - 1) << 8) | (pitch << 2));
}

const SIGNALS: Record<QuestEvent, { notes: number[]; light: Color }> = {
  key: { notes: tune([33, 3], [38, 3], [42, 8]), light: Color.yellow },
  door: { notes: tune([9, 3], [2, 3], [14, 4], [21, 8]), light: Color.orange },
  world: { notes: tune([21, 5], [26, 5], [28, 5], [33, 12]), light: Color.lightgreen },
  caught: { notes: tune([22, 6], [21, 6], [17, 6], [16, 6], [9, 24]), light: Color.red },
  won: {
    notes: tune([21, 7], [26, 7], [30, 7], [33, 14], [30, 7], [35, 14], [37, 7], [38, 30]),
    light: Color.lightblue,
  },
};

const FLASH_FRAMES = 25;
/** Nearer than this, in pixels, a ghost makes the lights glow. */
const HAUNTING_DISTANCE = 48;

let flash = { light: Color.black, lastFrame: 0 };

export function signal(gb: Gamebuino, event: QuestEvent): void {
  const { notes, light } = SIGNALS[event];
  gb.sound.play(notes);
  flash = { light, lastFrame: gb.frameCount + FLASH_FRAMES };
}

/** Shows the latest signal, or else how near the nearest ghost is. */
export function shine(gb: Gamebuino, quest?: Quest): void {
  gb.lights.fill(gb.frameCount <= flash.lastFrame ? flash.light : gb.createColor(0, 0, quest ? haunting(quest) : 0));
}

function haunting({ fox, ghosts }: Quest): number {
  const distances = ghosts.map(({ x, y }) => Math.max(Math.abs(x - fox.x), Math.abs(y - fox.y)));
  return 255 * (1 - Math.min(HAUNTING_DISTANCE, ...distances) / HAUNTING_DISTANCE);
}
