import { GifEncoder } from "../../../formats/gif-encoder.ts";
import type { StudioCommands } from "../protocol.ts";
import type { StudioSession } from "./session.ts";

/** Pictures of other moments than the one that the game is at. */
export function captureCommands(session: StudioSession): Pick<StudioCommands, "slices" | "screensAt" | "gif"> {
  return {
    slices: () => session.detour((run) => run.replaySlices()),
    screensAt: (frames) =>
      session.detour((run) =>
        frames.map((frame) => {
          run.seek(frame);
          return run.machine.readScreen();
        }),
      ),
    gif: (spanMs, scale) =>
      session.detour((run) => {
        const lastFrame = run.machine.frame;
        const chunks: BlobPart[] = [];
        const encoder = new GifEncoder((chunk) => chunks.push(chunk), scale);
        for (let frame = run.firstFrameWithin(spanMs); frame <= lastFrame; frame++) {
          run.seek(frame);
          const { parts, lastMs } = session.loop.longFrames.take(run.machine, run.timing.durationMs);
          for (const { screen, ms } of parts) encoder.addFrame(screen, ms);
          encoder.addFrame(run.machine.readScreen(), lastMs);
        }
        encoder.finish();
        return new Blob(chunks, { type: "image/gif" });
      }),
  };
}
