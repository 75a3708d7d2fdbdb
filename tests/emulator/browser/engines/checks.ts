// What must hold in every engine. Each engine has a test file of its own, so that they can run side by side.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import sharp from "sharp";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { distPath } from "../../../../emulator/node/installation/package-paths.ts";
import { buildPage, until } from "../../../helpers/browser.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { startPlay } from "../../../helpers/play.ts";
import { testWith } from "../../../helpers/programs.ts";
import { scratch } from "../../../helpers/scratch.ts";
import type { Engine, EngineKind } from "./engine.ts";
import { SPEAKER_PROGRAMS, startSpeakers } from "./speakers.ts";

const DEMO = "tests/firmware/demo.bin";

/** A counts up and saves, and sounds while held. B hangs. The picture rests on functions that engines round differently. */
const CART = `import { Button } from "gbmeta";
let x = 1;
export function loop(gb) {
  if (gb.buttons.repeat(Button.right, 0)) x += 3;
  if (gb.buttons.pressed(Button.a)) gb.save.set(0, gb.save.get(0) + 1), gb.sound.tone(500, 90_000);
  while (gb.buttons.pressed(Button.b));
  if (gb.buttons.pressed(Button.home)) throw new Error("oops");
  for (let i = 0; i < 80 * 8; i++) {
    gb.display.setColor(((Math.sin(i + x) + Math.pow(1.0001, i + 0.5) + Math.random() + 1) * 2 ** 50) % 65536 | 0x8000);
    gb.display.drawPixel(i % 80, (i / 80) | 0);
  }
  gb.display.setColor(0x8000 + gb.save.get(0));
  gb.display.drawPixel(0, 0);
}`;

/** Gives a page `find`, which looks into shadow trees, and has it evaluate what its parent sends. */
const SPY = `
  window.find = (selector, root = document) => root.querySelector(selector) ??
    [...root.querySelectorAll("*")].reduce((found, { shadowRoot }) => found ?? (shadowRoot && find(selector, shadowRoot)), null);
  window.onmessage = ({ data, ports }) => ports[0].postMessage(eval(data));`;

const FRAME = 'find("gbmeta-console")?.model.picture?.frame ?? 0';
const ALERT = 'find("[role=alert]")?.textContent ?? ""';
const pixel = (x: number, y: number) =>
  `((data) => data && (data[0] >> 3 << 11 | data[1] >> 2 << 5 | data[2] >> 3))(
    find("canvas")?.getContext("2d").getImageData(${x}, ${y}, 1, 1).data)`;

const GAMES = [
  { kind: "a cart", file: "cart.ts", contents: CART, showsOneSave: `${pixel(0, 0)} === 0x8001` },
  {
    kind: "a compiled game",
    file: "demo.bin",
    contents: readFileSync(DEMO),
    showsOneSave: 'find("gbmeta-studio").model.log.printedUpTo(1e4).earlier.endsWith("count 001\\n")',
  },
];

export function checkEngine({ name, programs, launch }: EngineKind) {
  const engineTest = testWith(...programs, ...SPEAKER_PROGRAMS);
  let engine: Engine;
  let speakers: Awaited<ReturnType<typeof startSpeakers>>;
  const servers: Awaited<ReturnType<typeof startPlay>>[] = [];
  const check = (title: string, run: () => Promise<void>) =>
    engineTest(`${name}: ${title}`, async () => {
      speakers ??= await startSpeakers();
      engine ??= await launch(speakers.env);
      await run();
    });
  test.after.each(async () => {
    await engine?.goto("about:blank");
    await Promise.all(servers.splice(0).map(({ stop }) => stop()));
  });
  test.after(() => engine?.close().finally(speakers.stop));

  const read = (expression: string) => () => engine.evaluate(expression);
  const tap = async (key: string) => {
    for (const down of [true, false]) await engine.setKey(key, down);
  };
  const open = async (url: string) => {
    await engine.goto(url);
    await engine.evaluate(`(() => { ${SPY} })()`);
    await until(read(`(${FRAME}) > 0`), true);
  };
  const click = async (selector: string) => {
    const box = `JSON.stringify(find(${JSON.stringify(selector)}).getBoundingClientRect())`;
    const { x, y, width, height } = JSON.parse(String(await engine.evaluate(box)));
    await engine.click(x + width / 2, y + height / 2);
  };
  const chooseTab = (tab: string) =>
    engine.evaluate(`[...find("[role=tablist]").children].find(({ textContent }) => textContent === "${tab}").click()`);
  const play = async (file: string, contents: string | Uint8Array) => {
    const project = scratch({ [file]: contents });
    servers.push(await startPlay([file], project));
    await open(servers[0].url);
    return project;
  };
  const soundsWhileAIsHeld = async () => {
    await until(speakers.pitch, 0);
    await engine.setKey("x", true);
    await until(speakers.pitch, 500);
    await engine.setKey("x", false);
  };

  for (const { kind, file, contents, showsOneSave } of GAMES) {
    let built: Promise<string>;
    const build = () => (built ??= buildPage(join(scratch({ [file]: contents }), file)));

    check(`the built page of ${kind} plays from file://, with its tone at the speakers`, async () => {
      await open(await build());
      await soundsWhileAIsHeld();
    });

    check(`the built page of ${kind} plays in a sandboxed frame`, async () => {
      const folder = scratch({
        "game.html": `${readFileSync(new URL(await build()), "utf8")}<script>${SPY}</script>`,
        "host.html": '<iframe src="game.html" sandbox="allow-scripts" width="720" height="450"></iframe>',
      });
      await engine.goto(pathToFileURL(join(folder, "host.html")).href);
      const inFrame = (expression: string) =>
        read(`new Promise((resolve) => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = ({ data }) => resolve(data);
          setTimeout(resolve, 1000, null);
          frames[0].postMessage(${JSON.stringify(expression)}, "*", [port2]);
        })`);
      await until(inFrame(`(${FRAME}) > 0`), true);
      // Until the browser has drawn the frame, it gives a click there to the page around it.
      await until(async () => {
        await engine.click(360, 200);
        await engine.setKey("d", true);
        const isHeard = await inFrame('find("gbmeta-console").model.buttons.held > 0')();
        await engine.setKey("d", false);
        return isHeard;
      }, true);
      await soundsWhileAIsHeld();
    });

    check(`the save of ${kind} outlives a reload, and a test that is then recorded passes headless`, async () => {
      const project = await play(file, contents);
      await tap("x");
      await until(read(showsOneSave), true);
      await until(read(`(${FRAME}) > ${Number(await engine.evaluate(FRAME)) + 5}`), true);
      await open(servers[0].url);
      await until(read(showsOneSave), true);

      await tap("p");
      await engine.setKey("d", true);
      for (const key of [".", ".", "."]) await tap(key);
      await engine.setKey("d", false);
      await click("button.primary");
      await until(read('/^Saved/.test(find(".outcome").textContent.trim())'), true);
      const { status, stdout, stderr } = await gbmeta(["test"], { cwd: project });
      assert.is(status, 0, stdout + stderr);
      assert.match(stdout + stderr, "1 passed");
    });
  }

  check("the element has a size, the keys and sound in a flex row within a dialog", async () => {
    const script = readFileSync(distPath("browser/player.js"));
    const src = `data:application/octet-stream;base64,${readFileSync(DEMO).toString("base64")}`;
    const folder = scratch({
      "host.html": `<!doctype html><meta charset="utf-8">
        <script type="module" src="data:text/javascript;base64,${script.toString("base64")}"></script>
        <dialog><div style="display: flex"><gbmeta-player src="${src}"></gbmeta-player></div></dialog>`,
    });
    await open(pathToFileURL(join(folder, "host.html")).href);
    await engine.evaluate('document.querySelector("dialog").showModal()');
    await until(
      read('(({ clientWidth, clientHeight }) => [clientWidth, clientHeight])(find("gbmeta-player"))'),
      [720, 450],
    );
    await soundsWhileAIsHeld();
  });

  check("a compiled game's warning has its stack, and its paused frame a profile", async () => {
    await play("bugs.elf", readFileSync("tests/firmware/bugs.elf"));
    await tap("x");
    await until(read('/null pointer[^]*at heal/.test(find(".warnings").textContent)'), true);
    await tap("p");
    await chooseTab("Profile");
    await until(read('/draw_row/.test(find("gbmeta-profile-panel")?.shadowRoot.textContent)'), true);
  });

  check("a hung cart is stopped, and starts again", async () => {
    await play("cart.ts", CART);
    await tap("z");
    // Once the page has looked for a debugger, the rest of the watchdog's 5 s would only keep a core busy.
    const hurry = `((thread) => thread?.silentMs > 2000 && (thread.silentMs += 3000))(
      find("gbmeta-studio").model.player.thread)`;
    await until(read(`(${hurry}, /hung in frame/.test(${ALERT}))`), true);
    await click(".failure button");
    await tap("x");
    await until(read(pixel(0, 0)), 0x8001);
  });

  check("a cart that throws, or makes the API throw, is shown its line", async () => {
    const project = await play("cart.ts", CART);
    await tap("h");
    await until(read(`/oops\\s+at cart.ts:7:/.test(${ALERT})`), true);
    writeFileSync(join(project, "cart.ts"), "export function loop(gb) {\n  gb.save.get(-5);\n}");
    await until(read(`/crashed in frame 1.*\\s+at cart.ts:2:/.test(${ALERT})`), true);
  });

  check("a paused picture stays on show under the inspector, and the frame's number is in line", async () => {
    await open(`${pathToFileURL(distPath("site/index.html")).href}#tiling`);
    await tap("p");
    await chooseTab("Inspect");
    await until(read('Boolean(find("gbmeta-inspect-panel"))'), true);
    const box = async (selector: string) =>
      JSON.parse(String(await engine.evaluate(`JSON.stringify(find("${selector}").getBoundingClientRect())`)));
    const { x, y } = await box("canvas");
    const corner = { left: Math.ceil(x) + 4, top: Math.ceil(y) + 4, width: 100, height: 100 };
    await engine.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))");
    await until(async () => {
      const cut = await sharp(await engine.screenshot())
        .extract(corner)
        .toBuffer();
      return (await sharp(cut).stats()).channels[0].stdev > 5;
    }, true);
    assert.is((await box("output")).bottom, (await box(".counter")).bottom);
  });
}
