import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CHROMIUM_PATH } from "../../../scripts/chromium.ts";
import { browserTest, until } from "../../helpers/browser.ts";
import { startPlay } from "../../helpers/play.ts";
import { scratch } from "../../helpers/scratch.ts";

const CART = `type Unused = number;

export function loop(gb: { frameCount: number }): void {
  if (gb.frameCount === 3) debugger;
}`;

/** Chromium with a debugger on every frame and worker from its start, as the developer tools have. Playwright's is not. */
function launchDebugged() {
  const flags = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--remote-debugging-pipe",
    `--user-data-dir=${scratch()}`,
  ];
  const child = spawn(CHROMIUM_PATH, [...flags, "about:blank"], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const events = new EventEmitter();
  let [nextId, unread] = [0, ""];
  child.stdio[4].setEncoding("utf8").on("data", (chunk) => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text)))
      events.emit(message.method ?? `${message.id}`, message);
  });
  const send = async (method: string, params: object = {}, sessionId?: string) => {
    child.stdio[3].write(`${JSON.stringify({ id: ++nextId, method, params, sessionId })}\0`);
    return (await once(events, `${nextId}`))[0].result;
  };
  const attachBelow = (sessionId?: string) =>
    send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }, sessionId);
  events.on("Target.attachedToTarget", ({ params: { sessionId, targetInfo } }) => {
    attachBelow(sessionId);
    send("Debugger.enable", {}, sessionId);
    send("Runtime.runIfWaitingForDebugger", {}, sessionId);
    events.emit(targetInfo.type, sessionId);
  });
  attachBelow();
  return { events, send, close: () => Promise.all([once(child, "close"), send("Browser.close")]) };
}

browserTest("a cart pauses at its TypeScript's line, and outlasts the watchdog there", async () => {
  const server = await startPlay(["cart.ts"], scratch({ "cart.ts": CART }));
  const { events, send, close } = launchDebugged();
  try {
    let mapUrl = "";
    events.on("Debugger.scriptParsed", ({ params }) => {
      if (params.url === "gbmeta-cart") mapUrl = params.sourceMapURL;
    });
    const [page] = await once(events, "page");
    send("Page.navigate", { url: server.url }, page);
    const [{ params, sessionId }] = await once(events, "Debugger.paused");
    const { lineNumber, columnNumber: column } = params.callFrames[0].location;
    const map = new TraceMap(await (await fetch(mapUrl)).text());
    const { source, line } = originalPositionFor(map, { line: lineNumber + 1, column });
    assert.equal([source, line], ["cart.ts", 4]);
    await setTimeout(6500);
    send("Debugger.resume", {}, sessionId);
    const expression =
      '(({ player }) => [player.failure ?? "", player.picture.frame > 5])(document.querySelector("gbmeta-studio").model)';
    await until(
      async () => (await send("Runtime.evaluate", { expression, returnByValue: true }, page)).result.value,
      ["", true],
    );
  } finally {
    await Promise.all([close(), server.stop()]);
  }
});

test.run();
