import type { GameThread } from "../player/game-thread.ts";
import { startWorker } from "../player/start-worker.ts";

const POLL_MS = 250;
/** Early enough to know the answer before the watchdog gives up. */
const ASK_AFTER_MS = 1500;
const PAUSE_MS = 1000;
const ASK_AGAIN_MS = 20_000;
const PROBE = "onmessage = ({ ports: [port] }) => { port.postMessage(false); debugger; port.postMessage(true); }";

/** Holds the watchdog back while a debugger is attached, since a cart at a breakpoint is as silent as one that hangs. */
export function waitForDebuggers(cartThread: () => GameThread | undefined): void {
  let isAsking = false;
  setInterval(async () => {
    const thread = cartThread();
    if (!thread || isAsking || thread.silentMs < ASK_AFTER_MS || thread.silentMs > ASK_AFTER_MS + 2 * POLL_MS) return;
    isAsking = true;
    if (await isDebuggerAttached()) thread.silentMs = -ASK_AGAIN_MS;
    isAsking = false;
  }, POLL_MS);
}

/** No browser says so. But only a debugger keeps a second worker from getting past a `debugger` statement. */
function isDebuggerAttached(): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (isAttached: boolean): void => {
      probe.terminate();
      resolve(isAttached);
    };
    const probe = startWorker(PROBE, { sandboxed: true, onError: () => finish(false) });
    probe.port.onmessage = ({ data: hasPassed }) => (hasPassed ? finish(false) : setTimeout(finish, PAUSE_MS, true));
  });
}
