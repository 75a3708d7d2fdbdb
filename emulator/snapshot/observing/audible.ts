/** Half a step of the DAC. */
const LEAST_SWING = 32;
const LEAST_TURNS = 3;

/**
 * Whether these samples hold a sound. A signal that swings up and down does; the one slow bump that follows a sound,
 * while the DAC sinks back to rest, does not.
 */
export function isAudible(samples: Int16Array): boolean {
  let extreme = samples[0];
  let direction = 0;
  let turns = 0;
  for (let i = 1; i < samples.length; i++) {
    const change = samples[i] - extreme;
    if (change * direction > 0) extreme = samples[i];
    else if (Math.abs(change) >= LEAST_SWING) {
      if (direction !== 0 && ++turns === LEAST_TURNS) return true;
      direction = Math.sign(change);
      extreme = samples[i];
    }
  }
  return false;
}
