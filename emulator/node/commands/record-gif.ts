import { writeFileSync } from "node:fs";
import { SCREEN_PIXELS } from "../../../core/screen.ts";
import type { Machine } from "../../board/machine.ts";
import { GifEncoder } from "../../formats/gif-encoder.ts";
import { FrameParts } from "../../playback/frame-parts.ts";
import type { OpenFile } from "../files/atomic-file.ts";
import { fileError } from "../files/file-error.ts";

export interface GifTarget extends OpenFile {
  scale: number;
}

/** Writes a machine's frames to a GIF as they are played. */
export class GifRecorder {
  readonly longFrames = new FrameParts();
  private readonly encoder: GifEncoder;
  private readonly screen = new Uint16Array(SCREEN_PIXELS);

  constructor({ descriptor, path, scale }: GifTarget) {
    this.encoder = new GifEncoder((chunk) => {
      try {
        writeFileSync(descriptor, chunk);
      } catch (error) {
        throw fileError("write", path, error);
      }
    }, scale);
  }

  add(machine: Machine, durationMs: number): void {
    const { parts, lastMs } = this.longFrames.take(machine, durationMs);
    for (const { screen, ms } of parts) this.encoder.addFrame(screen, ms);
    this.encoder.addFrame(machine.readScreen(this.screen), lastMs);
  }

  finish(): void {
    this.encoder.finish();
  }
}
