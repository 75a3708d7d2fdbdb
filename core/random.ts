/** A seeded generator: a Weyl sequence through an integer hash, so every engine draws the same numbers. */
export class Random {
  readonly state: { counter: number };

  constructor(seed: number) {
    this.state = { counter: scramble(seed) };
  }

  /** A whole number from 0 to 2³² − 1. */
  uint32(): number {
    this.state.counter = (this.state.counter + 0x9e3779b9) | 0;
    return scramble(this.state.counter) >>> 0;
  }

  /** A number from 0 up to, but not including, 1. */
  fraction(): number {
    return this.uint32() / 0x1_0000_0000;
  }

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }
}

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return twice ^ (twice >>> 15);
}
