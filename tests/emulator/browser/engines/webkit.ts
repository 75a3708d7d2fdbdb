// WebKitGTK's own browser on a display of its own, driven by plain WebDriver requests.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { until } from "../../../helpers/browser.ts";
import { scratch } from "../../../helpers/scratch.ts";
import { type EngineKind, startHelper, WINDOW } from "./engine.ts";

/** As root, WebKit's threads get real-time priority, and can then spin for a minute on a lock whose owner they starve. */
const WITHOUT_REAL_TIME = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-sys_nice"] : [];

export const WEBKIT: EngineKind = {
  name: "WebKit",
  programs: ["WebKitWebDriver", "Xvfb"],
  async launch(env) {
    const screen = `${WINDOW.width}x${WINDOW.height}x24`;
    const display = startHelper("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", screen]);
    const [displayNumber] = await once(display.stdout, "data");
    const port = await freePort();
    const [program, ...args] = [...WITHOUT_REAL_TIME, "WebKitWebDriver", `--port=${port}`];
    const driver = startHelper(program, args, {
      ...env,
      DISPLAY: `:${String(displayNumber).trim()}`,
      HOME: scratch(),
      // Otherwise it paints on a graphics card that is itself emulated.
      WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1",
    });
    const ask = async (method: string, path: string, body?: object) => {
      const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
      const { value } = await response.json();
      if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
      return value;
    };
    await until(() => ask("GET", "/status").then(({ ready }) => ready, String), true);
    const session = `/session/${(await ask("POST", "/session", { capabilities: {} })).sessionId}`;
    await ask("POST", `${session}/window/rect`, WINDOW);
    const act = (type: string, ...actions: object[]) =>
      ask("POST", `${session}/actions`, { actions: [{ type, id: type, actions }] });
    return {
      goto: (url) => ask("POST", `${session}/url`, { url }),
      evaluate: (expression) => ask("POST", `${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      setKey: (value, down) => act("key", { type: down ? "keyDown" : "keyUp", value }),
      click: (x, y) =>
        act(
          "pointer",
          { type: "pointerMove", x: Math.round(x), y: Math.round(y) },
          { type: "pointerDown", button: 0 },
          { type: "pointerUp", button: 0 },
        ),
      screenshot: async () => Buffer.from(await ask("GET", `${session}/screenshot`), "base64"),
      async close() {
        await ask("DELETE", session).finally(driver.stop).finally(display.stop);
      },
    };
  },
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
