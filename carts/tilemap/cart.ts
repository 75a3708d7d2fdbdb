// Foxfire: cross three worlds, dodge the ghosts, and light the beacon. The rules are in quest.ts, the maps in worlds.ts.
import { ColorMode, type Gamebuino } from "gbmeta";
import { FRAME_RATE } from "./progress.ts";
import type { Quest } from "./quest.ts";
import { type Screen, titleScreen } from "./screens.ts";

// The scenarios state the rules in terms of these two.
export let screen: Screen;
export let quest: Quest | undefined;

export function setup(gb: Gamebuino): void {
  gb.setFrameRate(FRAME_RATE);
  gb.display.init(160, 128, ColorMode.index);
  screen = titleScreen(gb);
}

export function loop(): void {
  screen = screen.update() ?? screen;
  quest = screen.quest;
  screen.draw();
}
