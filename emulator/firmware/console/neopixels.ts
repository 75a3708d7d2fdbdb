import { WIDE_ZERO } from "../../board/clock.ts";
import { LIGHT_COUNT, type Lights } from "../../board/lights.ts";

const BITS_PER_LIGHT = 24;
/** A low of 50 µs starts a new message. */
const RESET_CYCLES = 2400;
/** A high pulse of over half a microsecond is a 1. */
const ONE_CYCLES = 25;

/** Decodes the pulses on the lights' data pin: green, red and blue for each light in turn, highest bit first. */
export class Neopixels {
  readonly state = { edgeCycle: WIDE_ZERO, bitCount: 0, bits: 0 };

  constructor(private readonly lights: Lights) {}

  onEdge(high: boolean, cycle: number): void {
    const { state } = this;
    const width = cycle - state.edgeCycle;
    state.edgeCycle = cycle;
    if (!high) this.takeBit(width >= ONE_CYCLES ? 1 : 0);
    else if (width >= RESET_CYCLES) state.bitCount = 0;
  }

  private takeBit(bit: number): void {
    const { state } = this;
    const bits = ((state.bits << 1) | bit) & 0xffffff;
    state.bits = bits;
    if (++state.bitCount % BITS_PER_LIGHT !== 0) return;
    this.lights.set(state.bitCount / BITS_PER_LIGHT - 1, (bits >> 8) & 0xff, bits >> 16, bits & 0xff);
    state.bitCount %= BITS_PER_LIGHT * LIGHT_COUNT;
  }
}
