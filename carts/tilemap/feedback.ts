// What the player hears, and sees on the console's lights.
import { Color, type Gamebuino } from "gbmeta";
import type { QuestEvent } from "./quest.ts";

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

export function signal(gb: Gamebuino, event: QuestEvent): void {
  gb.sound.play(SIGNALS[event].notes);
}
