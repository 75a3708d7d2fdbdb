import { constrain } from "../../../core/arithmetic.ts";
import { type Sound_FX, Sound_FX_Wave } from "./effect.ts";
import { MAX_VOLUME, type Mixer } from "./mixer.ts";
import { MIXER_RATE, NO_POSITION, PatternVoice, SampleVoice, ToneVoice, type Voice, type WavSound } from "./voices.ts";

const { SQUARE } = Sound_FX_Wave;
/** A rising fifth, a falling third and a click. */
const OK: Sound_FX[] = [
  [SQUARE, 1, 100, -4, 0, 42, 2],
  [SQUARE, 0, 110, -15, 0, 28, 4],
];
const CANCEL: Sound_FX[] = [
  [SQUARE, 1, 100, -4, 0, 67, 2],
  [SQUARE, 0, 110, -15, 20, 84, 4],
];
const TICK: Sound_FX[] = [[SQUARE, 0, 120, -64, 0, 56, 1]];

/** `gb.sound`. What starts a sound returns its channel, or -1 if all four are busy. */
export class Sound {
  constructor(
    private readonly mixer: Mixer,
    private readonly openFile: (path: string) => WavSound | undefined,
  ) {}

  /** The mixer is ready already. */
  begin(): void {}

  /** There is never a buffer to refill. */
  update(): void {}

  /** A square wave. A duration of 0 plays until `stop`. */
  tone(hertz: number, durationMs: number = 0): number {
    return this.start(new ToneVoice(hertz, durationMs));
  }

  /** Plays an imported `.wav`, a WAV file on the card, a pattern of notes, or unsigned 8-bit samples at 44,100 Hz. */
  play(sound: WavSound | string | Uint16Array | readonly number[] | Uint8Array, loop?: boolean): number;
  play(samples: Uint8Array, length: number, loop?: boolean): number;
  play(sound: WavSound | string | ArrayLike<number>, lengthOrLoop?: number | boolean, loop?: boolean): number {
    if (sound instanceof Uint8Array) {
      const hasLength = typeof lengthOrLoop === "number";
      const samples = hasLength ? sound.subarray(0, lengthOrLoop) : sound;
      return this.play({ samples, sampleRate: MIXER_RATE }, hasLength ? loop : lengthOrLoop);
    }
    if (typeof sound === "number") throw new TypeError("play takes a sound. For a pitch, call tone.");
    const source = typeof sound === "string" ? this.openFile(sound) : sound;
    if (!source) return -1;
    if (!("samples" in source || "length" in source)) {
      throw new TypeError("Carts lack the library's Sound_Handler. Give play an imported sound, a pattern or samples.");
    }
    const loops = Boolean(lengthOrLoop);
    return this.start("samples" in source ? new SampleVoice(source, loops) : new PatternVoice(source, loops));
  }

  /** Plays one step, or a list of them, on the effects channel, in place of the last effect. */
  fx(effect: Sound_FX | readonly Sound_FX[]): void {
    const steps = typeof effect[0] === "number" ? [effect] : effect;
    if (!steps.every(isStep)) {
      throw new TypeError("fx takes steps of [wave, continues, volume, volumeSweep, periodSweep, period, length].");
    }
    this.mixer.effects.start(steps.slice() as Sound_FX[]);
  }

  playOK(): number {
    return this.playEffect(OK);
  }

  playCancel(): number {
    return this.playEffect(CANCEL);
  }

  playTick(): number {
    return this.playEffect(TICK);
  }

  stop(channel: number): void {
    if (this.isPlaying(channel)) this.mixer.channels[channel] = undefined;
  }

  isPlaying(channel: number): boolean {
    return this.mixer.channels[channel] !== undefined;
  }

  /** How many samples, or words of a pattern, the channel has played; 0xFFFFFFFF for a tone or for nothing. */
  getPos(channel: number): number {
    return this.mixer.channels[channel]?.position ?? NO_POSITION;
  }

  /** 0 to 8; each step doubles the level. */
  setVolume(volume: number): void {
    this.mixer.volume = constrain(volume, 0, MAX_VOLUME) | 0;
  }

  getVolume(): number {
    return this.mixer.volume;
  }

  mute(): void {
    this.mixer.muted = true;
  }

  unmute(): void {
    this.mixer.muted = false;
  }

  isMute(): boolean {
    return this.mixer.muted;
  }

  /** Pauses samples and whatever loops, until `stopEfxOnly`. */
  startEfxOnly(): void {
    this.mixer.effectsOnly = true;
  }

  stopEfxOnly(): void {
    this.mixer.effectsOnly = false;
  }

  private start(voice: Voice): number {
    const channel = this.mixer.channels.indexOf(undefined);
    if (channel >= 0) this.mixer.channels[channel] = voice;
    return channel;
  }

  /** The effects channel has no number. */
  private playEffect(steps: Sound_FX[]): number {
    this.mixer.effects.start(steps);
    return -1;
  }
}

// Checked when it starts, so that a bad step fails alike whether or not anybody listens.
function isStep(step: unknown): boolean {
  return Array.isArray(step) && step.length === 7;
}
