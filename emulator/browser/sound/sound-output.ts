/// <reference path="../inline.d.ts" />
import { SAMPLE_RATE } from "../../board/speaker.ts";
import { Preference } from "../state/preferences.ts";
import workletSource from "./speaker.worklet.ts?inline";

/** The computer's speakers. Until they are allowed, or where there are none, the game runs in silence. */
export class SoundOutput {
  readonly muted = new Preference("muted", false);
  private context: AudioContext | undefined;
  private speaker: AudioWorkletNode | undefined;

  /** Gets ready, in silence. Opening the audio device holds the page up, which a first key press should not do. */
  async open(): Promise<void> {
    if (this.context) return;
    try {
      const context = new AudioContext({ sampleRate: SAMPLE_RATE });
      this.context = context;
      // A page from file:// may load a worklet from a data: address, but not from a blob: one.
      const address = `data:text/javascript,${encodeURIComponent(workletSource)}`;
      // Not awaited: in WebKit it never settles on a context that has yet to start.
      context.suspend().catch(() => {});
      await context.audioWorklet.addModule(address);
      if (context !== this.context) return;
      this.speaker = new AudioWorkletNode(context, "speaker", { numberOfInputs: 0, outputChannelCount: [1] });
      this.speaker.connect(context.destination);
    } catch (error) {
      console.warn("gbmeta plays without sound:", error);
    }
  }

  /** Call this on a key, a touch or a pad's button: browsers allow no sound before one. */
  wake(): void {
    void this.open();
    this.context?.resume().catch(() => {});
  }

  play(samples: Int16Array): void {
    if (!this.muted.value && this.context?.state === "running") this.speaker?.port.postMessage(samples);
  }

  close(): void {
    void this.context?.close();
    this.context = this.speaker = undefined;
  }
}
