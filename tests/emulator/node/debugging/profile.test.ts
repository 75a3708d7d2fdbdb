import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { DebugMachine } from "../../../../emulator/firmware/debug/debug-machine.ts";
import { Profiler } from "../../../../emulator/firmware/debug/profile/profiler.ts";
import { symbolsOf } from "../../../../emulator/firmware/debug/symbols.ts";
import { loadGame } from "../../../../emulator/node/library/load-game.ts";
import { loadBundle } from "../../../../emulator/node/loading/load-bundle.ts";
import { locateGame } from "../../../../emulator/node/loading/locate-game.ts";
import { BUILDS, bugsProject, elfPath, lineOf } from "../../../helpers/bugs.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { scratch } from "../../../helpers/scratch.ts";

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
const json = async (args: string[], cwd?: string) => JSON.parse((await gbmeta([...args, "--json"], { cwd })).stdout);

for (const game of [...BUILDS.map((build) => elfPath(build)), "tests/firmware/demo.bin"]) {
  test(`the cycles of a profile of ${game.split("/").at(-1)} add up to the run's`, async () => {
    const profile = await json(["profile", game, "--frames", "12", "--input", "5:a+down"]);
    const run = (await loadGame(game, { sound: false })).run(12, "5:a+down");
    assert.is(sum(profile.functions.map(({ selfCycles }) => selfCycles)), profile.totalCycles);
    assert.is(Math.round(profile.totalCycles / 48), Math.round(run.emulatedMs * 1000));
    assert.ok(profile.waitingCycles > 0 && profile.interruptCycles > 0);
  });
}

test("each function has the cycles that single steps of the plain interpreter give it", async () => {
  const bundle = await loadBundle(locateGame(elfPath()));
  const profiler = new Profiler();
  const profiled = new DebugMachine(bundle);
  profiled.step(0);
  const stepped = new DebugMachine(bundle, { interpret: true });
  stepped.checkpoints.restore(profiled.checkpoints.save());
  profiler.attach(profiled);
  profiled.step(0);
  profiler.endFrame(2);
  const { processor } = stepped.console;
  const expected = { draw_row: 0 };
  // A step that an exception follows takes that time too, so each address keeps its least, for each way that it goes.
  const costs = new Map<string, { least: number; count: number }>();
  for (let stop = "limit"; stop !== "frame"; ) {
    const [pc, before, exception] = [processor.registers[15], processor.cycles, processor.xpsr & 0x3f];
    stop = stepped.advance(0, { instructions: processor.instructions + 1 });
    const isInterrupted = (processor.xpsr & 0x3f) !== exception;
    const next = isInterrupted
      ? new DataView(stepped.console.peek(processor.registers[13] + 24, 4).buffer).getInt32(0, true)
      : processor.registers[15];
    const key = `${pc} ${next === pc + 2}`;
    const cost = costs.get(key) ?? { least: Infinity, count: 0 };
    costs.set(key, { least: Math.min(cost.least, processor.cycles - before), count: cost.count + 1 });
  }
  for (const [key, { least, count }] of costs) {
    const [{ name }] = symbolsOf(bundle).placesAt(Number.parseInt(key, 10));
    if (name === "draw_row") expected.draw_row += least * count;
  }
  assert.ok(expected.draw_row > 160 * 128);
  assert.is(profiler.profile.functions.find(({ name }) => name === "draw_row").self, expected.draw_row);
});

test("translated code gives the profile that interpreted code does", async () => {
  const bundle = await loadBundle(locateGame(elfPath("bugs-O0.elf")));
  const [translated, interpreted] = [[], ["regions"]].map((without) => {
    const profiler = new Profiler();
    const machine = new DebugMachine(bundle, { without });
    profiler.attach(machine);
    while (machine.frame < 30) {
      machine.step(0);
      profiler.endFrame(machine.frame);
    }
    return profiler.profile.functions;
  });
  assert.equal(translated, interpreted);
});

test("a profile names the slow frame, the inlined function that filled it, and the peaks", async () => {
  const steps = [{ wait: 4 }, { press: "a+down" }, { press: "right" }, { expect: "true" }];
  const cwd = scratch({ ...bugsProject(), "slow.scenario.json": JSON.stringify({ game: "build/bugs.elf", steps }) });
  const profile = await json(["profile", "slow.scenario.json", "-o", "slow.cpuprofile"], cwd);
  const [{ frame, functions }] = profile.slowestFrames;
  assert.equal(
    [frame, functions[0].name, functions[0].file, functions[0].line],
    [5, "think", "bugs.cpp", lineOf("void think()")],
  );
  const named = Object.fromEntries(profile.functions.map((one) => [one.name, one]));
  assert.ok(named.loop.totalCycles >= named.think.totalCycles + named.draw_row.totalCycles);
  assert.is(profile.peakHeapBytes, 22_000);
  assert.ok(profile.peakStackBytes > 8000 && profile.peakStackBytes < 8300);

  const { nodes, samples, timeDeltas, endTime } = JSON.parse(readFileSync(join(cwd, "slow.cpuprofile"), "utf8"));
  assert.equal(
    [samples.length, sum(timeDeltas), endTime],
    [timeDeltas.length, endTime, Math.round(profile.totalCycles / 48)],
  );
  const think = nodes.find(({ callFrame }) => callFrame.functionName === "think");
  assert.is(nodes.find(({ children }) => children.includes(think.id)).callFrame.functionName, "loop");
  const microseconds = sum(samples.map((id, index) => (id === think.id ? (timeDeltas[index + 1] ?? 0) : 0)));
  assert.ok(Math.abs(microseconds - named.think.selfCycles / 48) <= 1);
  assert.match(
    (await gbmeta(["profile", "slow.scenario.json"], { cwd })).stdout,
    /frame 5: .*\n.*% {2}think \(bugs\.cpp:\d+\)/,
  );
});

test("a game that crashes has its profile up to there, and fails", async () => {
  const { stdout, stderr, status } = await gbmeta(["profile", elfPath(), "--input", "3:left", "--json"]);
  assert.equal([status, JSON.parse(stdout).frames], [1, 3]);
  assert.match(stderr, "stack overflow");
});

test.run();
