// The page of `gbmeta debug --port`. The game runs in Node, under GDB.
import { BUTTON_NAMES } from "../../board/buttons.ts";
import { BUTTONS_ROUTE, REVISION_HEADER, SCREEN_ROUTE, STATUS_HEADER } from "../../formats/debug-page-protocol.ts";
import { HeldButtons } from "../input/held-buttons.ts";
import { keyMap } from "../input/key-map.ts";
import { claimKeys } from "../input/key-owner.ts";
import { listenToKeyboard } from "../input/keyboard.ts";
import { drawScreen } from "../ui/pixels.ts";

const RETRY_MS = 1000;

const canvas = Object.assign(document.getElementsByTagName("canvas")[0], { listensToPage: true });
const [status, keys] = document.getElementsByTagName("p");
const { signal } = new AbortController();

let sent: Promise<unknown> = Promise.resolve();
const buttons = new HeldButtons((held) => {
  // One at a time, so that a release cannot overtake its press.
  sent = sent.then(() => fetch(BUTTONS_ROUTE + held, { method: "POST" })).catch(() => {});
});
claimKeys(canvas, signal);
listenToKeyboard(canvas, buttons, signal);
addEventListener("blur", () => buttons.release());
keys.textContent = BUTTON_NAMES.map((name) => `${name} ${keyMap.labelOf(keyMap.keysOf(name)[0] ?? "")}`).join(" · ");

async function follow(): Promise<never> {
  for (let revision = ""; ; ) {
    try {
      const response = await fetch(SCREEN_ROUTE + revision);
      drawScreen(canvas, new Uint16Array(await response.arrayBuffer()));
      status.textContent = response.headers.get(STATUS_HEADER);
      revision = response.headers.get(REVISION_HEADER) ?? "";
    } catch {
      status.textContent = "gbmeta debug is not running";
      revision = "";
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

void follow();
