const BURST_MS = 5;
/** Work starts only if the game's next frame is at least this far off. */
const MIN_IDLE_MS = 2 * BURST_MS;
/** Resting for this many times each burst's length keeps the work to a quarter of a processor. */
const REST_RATIO = 3;
const POLL_MS = 100;

/** Keeps calling `work` between a game's frames. It does a little each time, and says whether it found any to do. */
export function workWhenIdle(idleMs: () => number, work: () => boolean): void {
  const burst = (): void => {
    const startMs = performance.now();
    const spentMs = (): number => performance.now() - startMs;
    let wanted = true;
    if (idleMs() >= MIN_IDLE_MS) while (wanted && spentMs() < BURST_MS) wanted = work();
    setTimeout(burst, wanted ? REST_RATIO * Math.max(spentMs(), BURST_MS) : POLL_MS);
  };
  burst();
}
