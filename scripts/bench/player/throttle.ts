import type { Page } from "playwright-core";

export const SLOWDOWN: number = 4;

/** Makes a worker's timer callbacks take SLOWDOWN times as long, by spinning before each message that they send. */
const SLOW_WORKER = `{
  const { setTimeout: schedule } = self;
  const { postMessage } = MessagePort.prototype;
  let since;
  self.setTimeout = (callback, ms) => schedule(() => {
    since = performance.now();
    callback();
    since = undefined;
  }, ms);
  MessagePort.prototype.postMessage = function (message) {
    if (since !== undefined) {
      const until = since + (performance.now() - since) * ${SLOWDOWN};
      while (performance.now() < until);
      since = performance.now();
    }
    postMessage.call(this, message);
  };
}`;

const TIME_A_LOOP = `Math.min(...[1, 2, 3].map(() => {
  const start = performance.now();
  let hash = 1;
  for (let i = 0; i < 1e7; i++) hash = (hash * 31 + i) | 0;
  self.hash = hash;
  return performance.now() - start;
}))`;

/** Slows the page with Chromium's own throttle, and the game's worker, which that does not reach, by spinning. */
export async function throttle(tab: Page): Promise<void> {
  await throttlePage(tab);
  await tab.workers()[0].evaluate(SLOW_WORKER);
}

/** By how much Chromium's own throttle slows the page and the worker. */
export async function measureOwnThrottle(tab: Page): Promise<{ page: number; worker: number }> {
  const time = async (): Promise<number[]> => [
    await tab.evaluate(TIME_A_LOOP),
    await tab.workers()[0].evaluate(TIME_A_LOOP),
  ];
  const before = await time();
  await throttlePage(tab);
  const after = await time();
  return { page: after[0] / before[0], worker: after[1] / before[1] };
}

async function throttlePage(tab: Page): Promise<void> {
  const protocol = await tab.context().newCDPSession(tab);
  await protocol.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
}
