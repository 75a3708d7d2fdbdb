import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Sharp } from "sharp";
import * as assert from "uvu/assert";
import { loadSharp } from "../../emulator/node/installation/native-tools.ts";
import { distPath } from "../../emulator/node/installation/package-paths.ts";

/** A statement that never ends, and takes no processor time over it. */
export const HANG = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";

/** A white dot on black, in row 10, that moves a pixel to the right in each frame of right. `extra` runs last. */
export function dotCart(extra = "") {
  return `import { Button, ColorMode } from "gbmeta";
const screen = new Uint16Array(160 * 128);
const held = (gb, name) => gb.buttons.repeat(Button[name], 0);
let x = 0;
export function setup(gb) { gb.display.init(0, 0, ColorMode.rgb565); }
export function loop(gb) {
  if (held(gb, "right")) x++;
  screen.fill(0)[10 * 160 + (x % 160)] = 0xffff;
  ${extra}
  gb.tft.drawBuffer(0, 0, screen, 160, 128);
}`;
}

/** The dot cart's frame, drawn without it. `change` may alter its RGBA bytes. */
export function dotImage(x: number, change?: (rgba: Buffer) => void) {
  const rgba = Buffer.alloc(160 * 128 * 4, Uint8Array.of(0, 0, 0, 255));
  rgba.fill(255, (10 * 160 + x) * 4, (10 * 160 + x + 1) * 4);
  change?.(rgba);
  return loadSharp()(rgba, { raw: { width: 160, height: 128, channels: 4 } }).png();
}

/** A scenario for `cart.ts` whose dot is at 3 in frame 5. */
export function dotScenario(changes: object = {}) {
  return JSON.stringify({ game: "./cart.ts", input: "2-4:right", snapshots: [5], ...changes });
}

/** Every file under a folder, with enough to tell whether it has been written again. */
export function inventory(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, `${statSync(join(folder, path)).ctimeMs}`]));
}

export async function assertSameImage(path: string, expected: Sharp) {
  const [found, wanted] = await Promise.all(
    [loadSharp()(readFileSync(path)), expected].map((image) => image.removeAlpha().raw().toBuffer()),
  );
  assert.ok(found.equals(wanted), `${path} is not the expected image`);
}

const OUTPUT_TIME_LIMIT_MS = 90_000;

/**
 * Starts the command line without waiting for its end. `until` waits for new output that matches each of its patterns,
 * and returns it. stdout and stderr arrive in no fixed order, so no pattern may span both.
 */
export function startGbmeta(args: string[], cwd: string) {
  const env = { ...process.env, GITHUB_ACTIONS: undefined };
  const child = spawn(process.execPath, [distPath("cli.js"), ...args], { cwd, env });
  process.on("exit", () => child.kill("SIGKILL"));
  const closed = once(child, "close");
  let unread = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      unread += chunk;
      child.emit("output");
    });
  }
  const until = async (...patterns: RegExp[]) => {
    const givenUp = Promise.race([closed, setTimeout(OUTPUT_TIME_LIMIT_MS, undefined, { ref: false })]);
    for (const pattern of patterns) {
      while (!pattern.test(unread)) {
        await Promise.race([
          once(child, "output"),
          givenUp.then(() => assert.ok(pattern.test(unread), `No ${pattern} in:\n${unread}`)),
        ]);
      }
    }
    const output = unread;
    unread = "";
    return output;
  };
  return { child, closed, until };
}
