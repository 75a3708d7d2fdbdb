import { type KeyInput, launch } from "puppeteer-core";
import { findProgram } from "../../../../scripts/find-program.ts";
import { type EngineKind, WINDOW } from "./engine.ts";

const executablePath = findProgram("firefox-esr", "firefox");

export const FIREFOX: EngineKind = {
  name: "Firefox",
  programs: executablePath ? [] : ["firefox"],
  async launch(env) {
    const browser = await launch({
      browser: "firefox",
      executablePath,
      defaultViewport: WINDOW,
      timeout: 120_000,
      // Spare processes, and frames painted in software, cost more than the games do.
      extraPrefsFirefox: { "dom.ipc.processPrelaunch.enabled": false, "layout.frame_rate": 10 },
      env: { ...process.env, ...env },
    });
    const page = await browser.newPage();
    return {
      goto: (url) => page.goto(url),
      evaluate: (expression) => page.evaluate(expression),
      setKey: (key, down) => page.keyboard[down ? "down" : "up"](key as KeyInput),
      click: (x, y) => page.mouse.click(x, y),
      screenshot: () => page.screenshot(),
      close: () => browser.close(),
    };
  },
};
