import { fstatSync, writeFileSync, writeSync } from "node:fs";
import wavefile from "wavefile";
import { SAMPLE_RATE } from "../../board/speaker.ts";
import type { OpenFile } from "../files/atomic-file.ts";
import { fileError } from "../files/file-error.ts";

/** A WAV file counts its bytes in 32 bits. By custom, the most that fits also stands for a length not yet known. */
const MAX_BYTES = 0xffff_ffff;
const RIFF_LENGTH_AT = 4;

/** Writes sound to a 16-bit mono WAV file as it is played, so that a long run needs no more memory than a short one. */
export class WavRecorder {
  private readonly header: Buffer;
  private bytes = 0;

  constructor(private readonly target: OpenFile) {
    const empty = new wavefile.WaveFile();
    empty.fromScratch(1, SAMPLE_RATE, "16", []);
    this.header = Buffer.from(empty.toBuffer());
    this.add(this.headerFor(MAX_BYTES));
  }

  add(samples: NodeJS.ArrayBufferView): void {
    this.write(() => {
      this.bytes += samples.byteLength;
      if (this.bytes > MAX_BYTES) throw new Error("a WAV file holds at most 13 hours of sound, so run fewer frames");
      writeFileSync(this.target.descriptor, samples);
    });
  }

  /** Fills in the lengths, unless the sound went down a pipe. */
  finish(): void {
    const { descriptor } = this.target;
    if (!fstatSync(descriptor).isFile()) return;
    this.write(() => writeSync(descriptor, this.headerFor(this.bytes), 0, this.header.length, 0));
  }

  private headerFor(fileBytes: number): Buffer {
    const { header } = this;
    header.writeUInt32LE(fileBytes - RIFF_LENGTH_AT - 4, RIFF_LENGTH_AT);
    header.writeUInt32LE(fileBytes - header.length, header.length - 4);
    return header;
  }

  private write(action: () => void): void {
    try {
      action();
    } catch (error) {
      throw fileError("write", this.target.path, error);
    }
  }
}
