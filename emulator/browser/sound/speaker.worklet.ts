import { SoundQueue } from "./sound-queue.ts";

// TypeScript's DOM library leaves out the worklet's scope.
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;

class SpeakerProcessor extends AudioWorkletProcessor {
  private readonly queue = new SoundQueue();

  constructor() {
    super();
    this.port.onmessage = ({ data }) => this.queue.push(data);
  }

  process(_inputs: Float32Array[][], [[output]]: Float32Array[][]): boolean {
    this.queue.pull(output);
    return true;
  }
}

registerProcessor("speaker", SpeakerProcessor);
