import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Session } from "node:inspector";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { openPath } from "../../../helpers/carts.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { HANG } from "../../../helpers/scenarios.ts";
import { scratch } from "../../../helpers/scratch.ts";

const CART = `// Démo
export let sum: number = 0;
function think(): void {
  for (let i = 0; i < 2e6; i++) sum = (sum * 31 + i) % 1009;
}
export function loop(gb): void {
  if (gb.frameCount === 7) for (let i = 0; i < 20; i++) think();
}`;

test("a debugger is given a cart's TypeScript", async () => {
  const session = new Session();
  const maps: string[] = [];
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => params.url === "gbmeta-cart" && maps.push(params.sourceMapURL));
  session.post("Debugger.enable");
  await openPath(join(scratch({ "cart.ts": CART }), "cart.ts"));
  session.disconnect();
  assert.equal((await (await fetch(maps[0])).json()).sourcesContent, [CART]);
});

test("the watchdog waits while Node's inspector is open", async () => {
  const cwd = scratch({ "cart.ts": `export function loop() { ${HANG.replace("0, 0)", "0, 0, 6500)")}; }` });
  const child = spawn(
    process.execPath,
    ["--inspect=127.0.0.1:0", join(process.cwd(), "dist/cli.js"), "run", ".", "--frames", "1"],
    { cwd },
  );
  assert.equal(await once(child, "close"), [0, null]);
});

test("a cart's profile has its functions' lines, in host time", async () => {
  const cwd = scratch({ "cart.ts": CART });
  const { stdout } = await gbmeta(["profile", ".", "--frames", "9", "--json", "-o", "cart.cpuprofile"], { cwd });
  const { clock, functions } = JSON.parse(stdout);
  const think = functions.find(({ name }) => name === "think");
  assert.equal([clock, think.file, think.line], ["host", "cart.ts", 3]);
  assert.ok(think.selfMs > 0);
  const { nodes } = JSON.parse(readFileSync(join(cwd, "cart.cpuprofile"), "utf8"));
  const node = nodes.find(({ callFrame }) => callFrame.functionName === "think");
  assert.match(node.callFrame.url, /^file:.*\/cart\.ts$/);
  assert.is(node.callFrame.lineNumber, 2);
  assert.match((await gbmeta(["profile", "hello", "--frames", "5"])).stdout, "of host time");
});

test.run();
