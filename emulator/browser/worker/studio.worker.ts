import type { CardOverlay } from "../../board/card.ts";
import { GifEncoder } from "../../formats/gif-encoder.ts";
import { openGame } from "../../playback/open-game.ts";
import { RewindableRun } from "../../playback/rewindable-run.ts";
import { FrameLoop } from "./frame-loop.ts";
import { workWhenIdle } from "./idle-work.ts";
import { playCommands } from "./play-commands.ts";
import type { StudioCommands } from "./protocol.ts";
import { report, serve } from "./serve.ts";

const SIGN_OF_LIFE_MS = 100;

const loop = new FrameLoop();
let current: { run: RewindableRun; card: CardOverlay } | undefined;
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
function detour<Result>(visit: (run: RewindableRun) => Result): Result {
  const { run, card } = running();
  const { frame } = run.machine;
  try {
    return visit(run);
  } finally {
    run.seek(frame);
    loop.forgetOutput();
    loop.follow(run, card);
  }
}

const commands: StudioCommands = {
  async replay(bundle, recording, frame, shortcut) {
    loop.leave();
    current = undefined;
    onReplay(0, false);
    const options = { ...loop.machineOptions, checkDma: true, onReplay, shortcut };
    const run = new RewindableRun(await openGame(bundle), recording, options);
    current = { run, card: recording.card };
    loop.attempt(() => run.seek(frame));
    loop.follow(run, recording.card);
  },
  step: () => loop.stepOnce(),
  seek(frame) {
    const { run, card } = running();
    loop.attempt(() => run.seek(frame));
    loop.forgetOutput();
    loop.follow(run, card);
  },
  preview: (frame) => current?.run.preview(frame),
  shortcutTo: (frame) => current?.run.shortcutTo(frame),
  slices: () => detour((run) => run.replaySlices()),
  screensAt: (frames) =>
    detour((run) =>
      frames.map((frame) => {
        run.seek(frame);
        return run.machine.readScreen();
      }),
    ),
  gif: (firstFrame, lastFrame, scale) =>
    detour((run) => {
      const chunks: BlobPart[] = [];
      const encoder = new GifEncoder((chunk) => chunks.push(chunk), scale);
      for (let frame = firstFrame; frame <= lastFrame; frame++) {
        run.seek(frame);
        encoder.addFrame(run.machine.readScreen(), run.timing.durationMs);
      }
      encoder.finish();
      return new Blob(chunks, { type: "image/gif" });
    }),
};

workWhenIdle(
  () => loop.idleMs,
  () => current?.run.prepare() ?? false,
);

serve({
  ...playCommands(loop, openGame),
  ...commands,
  start: (bundle, seed, card) => commands.replay(bundle, { seed, card, inputs: [] }, 0),
});
