import { identifyGame } from "../../playback/identify-game.ts";
import { openGame } from "../../playback/open-game.ts";
import { playCommands } from "./play-commands.ts";
import type { Commands } from "./protocol.ts";
import { serve } from "./serve.ts";
import { captureCommands } from "./studio/capture-commands.ts";
import { workWhenIdle } from "./studio/idle-work.ts";
import { profileCommands } from "./studio/profile-commands.ts";
import { StudioSession } from "./studio/session.ts";
import { watchCommands } from "./studio/watch-commands.ts";

const session = new StudioSession();
const { loop } = session;

workWhenIdle(
  () => loop.idleMs,
  () => session.run?.prepare() ?? false,
);

serve({
  ...playCommands(loop, openGame),
  ...captureCommands(session),
  ...watchCommands(session),
  ...profileCommands(session),
  identify: identifyGame,
  start: (bundle, seed, card) => session.replay(bundle, { seed, card, inputs: [] }, 0),
  replay: (...values) => session.replay(...values),
  step: () => loop.stepOnce(),
  seek: (frame) => session.seek(frame),
  preview: (frame) => session.run?.preview(frame),
  shortcutTo: (frame) => session.run?.shortcutTo(frame),
} satisfies Commands);
