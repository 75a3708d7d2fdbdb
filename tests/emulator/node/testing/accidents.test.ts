// One run of `gbmeta test` over a scenario for each way to fail, and for each harmless thing that must not.
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { gbmeta } from "../../../helpers/cli.ts";
import { assertSameImage, dotCart, dotImage, dotScenario, HANG, inventory } from "../../../helpers/scenarios.ts";
import { scratch } from "../../../helpers/scratch.ts";

const good = await dotImage(3).toBuffer();
const withByte = (x: number, y: number, channel: number, value: number) =>
  dotImage(3, (rgba) => rgba.writeUInt8(value, (y * 160 + x) * 4 + channel)).toBuffer();
const oneBitOff = await withByte(159, 127, 1, 4);
const opaque = () => dotImage(3).removeAlpha();

interface Case {
  baseline?: Uint8Array | string | null;
  scenario?: object;
  /** What the cart does besides. */
  cart?: string;
}

const PASSES: Record<string, Case> = {
  "a true baseline": {},
  "a palette baseline": { baseline: await opaque().png({ palette: true, colours: 2 }).toBuffer() },
  "a grey baseline": { baseline: await opaque().toColourspace("b-w").toBuffer() },
  "a grey baseline with alpha": { baseline: await dotImage(3).toColourspace("b-w").toBuffer() },
  "a 16-bit baseline": { baseline: await opaque().toColourspace("rgb16").toBuffer() },
  "an interlaced baseline": { baseline: await opaque().png({ progressive: true }).toBuffer() },
  "a change below RGB565's precision": { baseline: await withByte(0, 0, 0, 7) },
  "a change under a mask": { baseline: oneBitOff, scenario: { masks: [{ x: 159, y: 127, width: 9, height: 9 }] } },
  "an input file and Windows paths": { scenario: { game: ".\\cart.ts ", input: "@.\\walk.TXT" } },
  "a cart that misuses the DMA": {
    cart: `if (gb.frameCount === 2) {
      gb.tft.setAddrWindow(0, 16, 159, 23); gb.tft.dataMode(); gb.tft.sendBuffer(screen, 1280);
      screen.fill(1); gb.tft.idleMode();
    }`,
  },
  "a cart that overruns": { cart: "gb.setFrameRate(200);" },
};

const FAILS: Record<string, [Case, RegExp]> = {
  "one bit in one pixel": [{ baseline: oneBitOff }, /^frame 5: 1 pixel differs, at \(159, 127\)\.$/],
  "another input": [
    { scenario: { input: "1-5:right" } },
    /^frame 5: 2 pixels differ, in the 3x1 box from \(3, 10\) to \(5, 10\)\.\n +The baseline equals frame 3, two earlier\.$/,
  ],
  "a change beside a mask": [
    { baseline: oneBitOff, scenario: { masks: [{ x: 0, y: 0, width: 159, height: 128 }] } },
    /1 pixel differs/,
  ],
  "a missing baseline": [{ baseline: null }, /0005\.png is missing\. Run gbmeta test --update/],
  "an empty baseline": [{ baseline: "" }, /0005\.png is corrupt/],
  "a baseline cut short": [{ baseline: good.subarray(0, good.length - 60) }, /0005\.png is corrupt/],
  "a baseline of another size": [{ baseline: await dotImage(3).resize(320).toBuffer() }, /320x256, not 160x128/],
  "a transparent pixel": [{ baseline: await withByte(7, 7, 3, 254) }, /has transparent pixels/],
  "a Git LFS pointer": [{ baseline: "version https://git-lfs.github.com/spec/v1\n" }, /git lfs pull/],
  "missing checksums": [{ scenario: { everyFrame: true } }, /checksums\.txt, which everyFrame needs, is missing/],
  "a crash": [
    { cart: 'console.log("::error::last words"); if (x === 2) throw new Error("<lost>");' },
    /crashed in frame 3: Error: <lost>/,
  ],
  "a hang": [{ cart: `if (x === 3) ${HANG};` }, /hung in frame 4/],
  "a misspelt button": [{ scenario: { input: "2:rihgt" } }, /Did you mean "right"\?/],
  "a misspelt key": [{ scenario: { imput: "" } }, /Did you mean "input"\?/],
  "a missing game": [{ scenario: { game: "./gone.ts" } }, /There is no game at gone\.ts/],
  "a missing card": [{ scenario: { sd: "./gone" } }, /gone/],
  "a cart that does not compile": [{ cart: "(" }, /\.ts:\d+:\d+: /],
  '<b>&"a,b::c%\n::error::d': [{ baseline: null }, /is missing/],
};

const files = { "cart.ts": dotCart(), "walk.TXT": "\ufeff2-4:RIGHT # walk\r\n" };
const cases = [...Object.entries(PASSES), ...Object.entries(FAILS).map(([name, [each]]) => [name, each] as const)];
for (const [name, { baseline = good, scenario, cart }] of cases) {
  if (cart) files[`${name}.ts`] = dotCart(cart);
  files[`${name}.scenario.json`] = dotScenario(cart ? { game: `./${name}.ts` } : scenario);
  if (baseline !== null) files[`${name}.snapshots/0005.png`] = baseline;
}
const cwd = scratch({
  ...files,
  "deep/er/Saved.SCENARIO.JSON": `\ufeff${dotScenario({ game: "../.." }).replaceAll(",", ",\r\n")}`,
  "deep/er/Saved.snapshots/0005.png": good,
  "node_modules/theirs.scenario.json": "{",
  ".git/old.scenario.json": "{",
});
const before = inventory(cwd);
symlinkSync(cwd, join(cwd, "deep/loop"), "junction");
const reports = scratch();
const run = await gbmeta(["test", ".", "deep/er", "--junit", join(reports, "junit.xml"), "--report", reports], {
  cwd,
  env: { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd },
});
const elements = (parent) => parent.children.filter(({ type }) => type === "element");
const [suite] = elements(parseXml(readFileSync(join(reports, "junit.xml"), "utf8")).root);
const outcome = (name: string) => {
  const testCase = elements(suite).find((each) => each.attributes.name === `${name}.scenario.json`.replace("\n", " "));
  return elements(testCase).find((each) => each.name === "failure" || each.name === "error");
};

for (const name of Object.keys(PASSES)) test(`${name} passes`, () => assert.is(outcome(name)?.text, undefined));
for (const [name, [, message]] of Object.entries(FAILS)) {
  test(`${JSON.stringify(name)} fails, and says why`, () => assert.match(outcome(name).text, message));
}

test("each scenario runs once, wherever links lead, and none in a package or a hidden folder", () => {
  const [passed, failed] = [Object.keys(PASSES).length + 1, Object.keys(FAILS).length];
  assert.ok(run.stdout.endsWith(`\n${passed} passed, ${failed} failed\n`), run.stdout);
  assert.equal([suite.attributes.tests, suite.attributes.errors], [String(passed + failed), "5"]);
});

test("a scenario that cannot be run makes the status 2, with no stack trace", () => {
  assert.is(run.status, 2);
  assert.not.match(run.stdout + run.stderr, /\n\s+at .*\.js/);
});

test("a log has plain lines", () => assert.not.ok((run.stdout + run.stderr).includes("\x1b")));

test("DMA misuse and overruns are named with their frame", () => {
  assert.match(run.stdout, /misuses the DMA\.scenario\.json\n +warning: frame 2: rows 1\d-23 were damaged/);
  assert.match(run.stdout, /overruns\.scenario\.json\n +warning: frame 1: its transfers take/);
});

test("a failure leaves its images", async () => {
  const image = (kind: string) => join(reports, `another input/0005.${kind}.png`);
  await assertSameImage(image("expected"), dotImage(3));
  await assertSameImage(image("actual"), dotImage(5));
  assert.match(run.stdout, image("diff"));
});

test("there is an annotation for each failure and warning, and names and prints cannot make more", () => {
  const commands = (run.stdout + run.stderr).split("\n").filter((line) => line.trimStart().startsWith("::"));
  assert.is(commands.filter((line) => line.startsWith("::error file=")).length, Object.keys(FAILS).length);
  assert.is(commands.length, Object.keys(FAILS).length + 2);
  assert.match(run.stdout, '::error file=<b>&"a%2Cb%3A%3Ac%25%0A%3A%3Aerror%3A%3Ad.scenario.json,line=1,');
});

test("names and messages stay text in the report", () => {
  const html = readFileSync(join(reports, "index.html"), "utf8");
  assert.match(html, "&lt;b&gt;&amp;&quot;a,b");
  assert.not.match(html, "<lost>");
});

test("nothing is written without --update", () => {
  rmSync(join(cwd, "deep/loop"));
  assert.equal(inventory(cwd), before);
});

test.run();
