import { LIGHT_CHROMIUM_PATH, launchChromium } from "../../../../scripts/chromium.ts";
import { type EngineKind, WINDOW } from "./engine.ts";

export const CHROMIUM: EngineKind = {
  name: "Chromium",
  programs: LIGHT_CHROMIUM_PATH ? [] : ["chromium"],
  async launch(env) {
    const browser = await launchChromium({
      executablePath: LIGHT_CHROMIUM_PATH,
      ignoreDefaultArgs: ["--mute-audio"],
      env: { ...process.env, ...env },
    });
    const page = await browser.newPage({ viewport: WINDOW });
    return {
      goto: (url) => page.goto(url),
      evaluate: (expression) => page.evaluate(expression),
      setKey: (key, down) => page.keyboard[down ? "down" : "up"](key),
      click: (x, y) => page.mouse.click(x, y),
      screenshot: () => page.screenshot(),
      close: () => browser.close(),
    };
  },
};
