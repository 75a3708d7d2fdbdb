import type { CardOverlay } from "../../board/card.ts";
import { GifEncoder } from "../../formats/gif-encoder.ts";
import { openGame } from "../../playback/open-game.ts";
import { Timeline } from "../../playback/timeline.ts";
import { workWhenIdle } from "./idle-work.ts";
import { playCommands } from "./play-commands.ts";
import type { StudioCommands } from "./protocol.ts";
import { Runner } from "./runner.ts";
import { report, serve } from "./serve.ts";

const SIGN_OF_LIFE_MS = 100;

const runner = new Runner();
let current: { timeline: Timeline; card: CardOverlay } | undefined;
let lastHeardMs = 0;

/** A message costs about as much as a frame, so frames that are known to end send only the odd sign of life. */
function onReplay(frame: number, runBefore: boolean): void {
  if (runBefore && performance.now() - lastHeardMs < SIGN_OF_LIFE_MS) return;
  lastHeardMs = performance.now();
  report({ type: "entering", frame });
}

function running(): NonNullable<typeof current> {
  if (!current) throw new Error("No game is running.");
  return current;
}

/** Visits other frames and comes back, unheard. */
function detour<Result>(visit: (timeline: Timeline) => Result): Result {
  const { timeline, card } = running();
  const { frame } = timeline.machine;
  try {
    return visit(timeline);
  } finally {
    timeline.seek(frame);
    runner.forgetOutput();
    runner.follow(timeline, card);
  }
}

const commands: StudioCommands = {
  async replay(bundle, recording, frame, shortcut) {
    runner.leave();
    current = undefined;
    onReplay(0, false);
    const options = { ...runner.machineOptions, checkDma: true, onReplay, shortcut };
    const timeline = new Timeline(await openGame(bundle), recording, options);
    current = { timeline, card: recording.card };
    runner.attempt(() => timeline.seek(frame));
    runner.follow(timeline, recording.card);
  },
  step: () => runner.stepOnce(),
  seek(frame) {
    const { timeline, card } = running();
    runner.attempt(() => timeline.seek(frame));
    runner.forgetOutput();
    runner.follow(timeline, card);
  },
  preview: (frame) => current?.timeline.preview(frame),
  shortcutTo: (frame) => current?.timeline.shortcutTo(frame),
  slices: () => detour((timeline) => timeline.replaySlices()),
  screensAt: (frames) =>
    detour((timeline) =>
      frames.map((frame) => {
        timeline.seek(frame);
        return timeline.machine.readScreen();
      }),
    ),
  gif: (firstFrame, lastFrame, scale) =>
    detour((timeline) => {
      const chunks: BlobPart[] = [];
      const encoder = new GifEncoder((chunk) => chunks.push(chunk), scale);
      for (let frame = firstFrame; frame <= lastFrame; frame++) {
        timeline.seek(frame);
        encoder.addFrame(timeline.machine.readScreen(), timeline.timing.durationMs);
      }
      encoder.finish();
      return new Blob(chunks, { type: "image/gif" });
    }),
};

workWhenIdle(
  () => runner.idleMs,
  () => current?.timeline.prepare() ?? false,
);

serve({
  ...playCommands(runner, openGame),
  ...commands,
  start: (bundle, seed, card) => commands.replay(bundle, { seed, card, inputs: [] }, 0),
});
