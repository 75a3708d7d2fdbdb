import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { bundleFile } from "../../../emulator/firmware/loading/bundle-firmware.ts";
import { capturePlan } from "../../../emulator/node/testing/capture.ts";
import { openGame } from "../../../emulator/playback/open-game.ts";
import { shareOpenings } from "../../../emulator/snapshot/openings/share-openings.ts";
import { planScenario } from "../../../emulator/snapshot/plans/plan.ts";
import { bugsProject, elfPath } from "../../helpers/bugs.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { inventory } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

const open = (name: string) => openGame(bundleFile(name, new Uint8Array(readFileSync(elfPath(name)))));

/** All that a scenario's run reports. */
function play(game, scenario, options = {}, wantsCoverage = false) {
  const warnings = [];
  const machines = [];
  const watched = { ...game, start: (given) => machines[machines.push(game.start(given)) - 1] };
  const machine = { ...options, failOnFreeze: true, onWarning: (text) => warnings.push(text) };
  const wishes = { everyFrame: scenario.everyFrame ? {} : undefined, wantsTake: true };
  const capture = capturePlan(watched, planScenario(scenario), { machine }, wishes);
  return {
    capture,
    warnings,
    reached: wantsCoverage && machines.map(({ debug }) => Buffer.from(debug.readReached()).toString("hex")),
  };
}

const press = (...chords: string[]) => chords.map((chord) => ({ press: chord }));
const GAMES = {
  // Findings, overruns, a crash and a hang.
  "bugs.elf": [...press("a", "menu", "a+down", "a+down", "down", "right"), { expect: "hero.x < 9" }, { wait: 3 }],
  // Saves, prints, and rules that read variables.
  "coins.elf": [
    ...press("a", "a"),
    { hold: "right", until: "hero.x >= 60", within: 32 },
    { expect: "printed('coin') && saved(0) == 10" },
    { until: "$still >= 2", within: 5 },
    { restart: true },
  ],
};

for (const [name, choices] of Object.entries(GAMES)) {
  test(`scenarios of ${name} report the same after any others as they do alone`, async () => {
    const game = await open(name);
    const steps = fc.array(fc.constantFrom(...choices, { snapshot: "look" }), { minLength: 1, maxLength: 3 });
    const branches = fc.array(fc.tuple(fc.nat(3), steps, fc.boolean()), { minLength: 4, maxLength: 4 });
    const property = fc.property(steps, branches, (opening, ends) => {
      const scenarios = ends.map(([length, end, everyFrame]) => ({
        steps: [{ wait: 2 }, ...opening.slice(0, length + 1), ...end, { snapshot: "end" }],
        everyFrame,
      }));
      const alone = scenarios.map((scenario) => play(game, scenario, {}, true));
      for (const ownMachines of [false, true]) {
        const shared = shareOpenings(game, { ownMachines });
        for (const index of [0, 1, 2, 3, 2, 0, 1]) {
          const { capture, warnings, reached } = play(shared, scenarios[index], {}, ownMachines);
          assert.equal([capture, warnings], [alone[index].capture, alone[index].warnings]);
          if (ownMachines) assert.equal(reached, alone[index].reached);
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 4 });
  });
}

test("a common opening is played twice on one machine, however many scenarios have it and whatever they read in it", async () => {
  const game = await open("coins.elf");
  let frames = 0;
  let machines = 0;
  const start = (options) => {
    machines++;
    const machine = game.start(options);
    const step = machine.step.bind(machine);
    machine.step = (buttons) => {
      frames++;
      return step(buttons);
    };
    return machine;
  };
  const shared = shareOpenings({ ...game, start });
  const opening = [{ wait: 8 }, { press: "a" }, { hold: "right", until: "hero.x >= 60" }, { snapshot: "coin" }];
  const endings = ["up", "down", "left", "b", "a"].map((button) => [
    ...opening,
    { press: button },
    { snapshot: "end" },
  ]);
  for (const steps of endings)
    assert.is(play(shared, { steps, always: ["hero.lives > 0"] }).capture.snapshots[1].frame, 42);
  assert.equal([frames, machines], [2 * 40 + 5 * 2, 1]);
});

test("a run with another seed or card does not follow one that had the same buttons", async () => {
  const game = await open("demo.bin");
  const shared = shareOpenings(game);
  const card = (count: string) => new Map([["DEMO/COUNT.TXT", new TextEncoder().encode(count)]]);
  const scenario = { input: "2:a", snapshots: [4] };
  for (const options of [{}, {}, { card: card("005") }, { card: card("005") }, { card: card("007") }, { seed: 1 }]) {
    assert.equal(play(shared, scenario, options), play(game, scenario, options));
  }
  assert.is(play(shared, scenario, { card: card("007") }).capture.printed, "count 007\ncount 008\n");
});

test("a checkpoint keeps a warning that is not yet given, and a character that is half printed", async () => {
  const game = await open("demo.bin");
  const heard = [];
  const [first, second] = [
    game.start(),
    game.start({ onPrint: (text) => heard.push(text), onWarning: (text) => heard.push(text) }),
  ];
  const [lead, trail] = new TextEncoder().encode("é");
  first.step(0);
  first.console.options.onSerialByte(lead);
  first.step(0);
  first.console.warn("Pending.");
  second.checkpoints.restore(first.checkpoints.save());
  second.console.options.onSerialByte(trail);
  second.step(0);
  assert.equal(
    heard.map((text) => text.split("\n")[0]),
    ["é", "Pending."],
  );
});

test("a suite's pictures, warnings and crashes do not depend on its threads or shards", async () => {
  const ends = ["", "7:menu", "7:down", "8:a+down", "9:menu", "7:right"];
  const scenarios = ends.map((end, index) => [
    `${index}.scenario.json`,
    JSON.stringify({ game: "./build/bugs.elf", input: `2:a 4:a+down ${end}`, snapshots: [5, 12] }),
  ]);
  const runIn = async (...parts: string[][]) => {
    const cwd = scratch({ ...bugsProject(), ...Object.fromEntries(scenarios) });
    const lines = [];
    for (const part of parts) {
      const { stdout } = await gbmeta(["test", "--update", "--report", scratch(), ...part], { cwd });
      lines.push(...stdout.split("\n").filter((line) => /warning|crashed|^ +at /.test(line)));
    }
    const pictures = Object.keys(inventory(cwd)).filter((path) => path.endsWith(".png"));
    return { lines: lines.sort(), pictures: pictures.map((path) => [path, readFileSync(join(cwd, path), "base64")]) };
  };
  const inTurn = await runIn(["--jobs", "1"]);
  assert.match(inTurn.lines.join("\n"), /null pointer/);
  assert.equal(await runIn(["--jobs", "3"]), inTurn);
  assert.equal(await runIn(["--shard", "1/2"], ["--shard", "2/2"]), inTurn);
});

test.run();
