import { test } from "uvu";
import * as assert from "uvu/assert";
import { buttonMask } from "../../../../emulator/board/buttons.ts";
import { DebugMachine } from "../../../../emulator/firmware/debug/debug-machine.ts";
import { withStack } from "../../../../emulator/firmware/debug/stacks/format-stack.ts";
import { Unwinder } from "../../../../emulator/firmware/debug/stacks/unwinder.ts";
import { symbolsOf } from "../../../../emulator/firmware/debug/symbols.ts";
import { FirmwareMachine } from "../../../../emulator/firmware/firmware-machine.ts";
import { loadBundle } from "../../../../emulator/node/loading/load-bundle.ts";
import { locateGame } from "../../../../emulator/node/loading/locate-game.ts";
import { BUILDS, elfPath, lineOf } from "../../../helpers/bugs.ts";

const load = (build?: string) => loadBundle(locateGame(elfPath(build)));
const [A, RIGHT, MENU] = ["a", "right", "menu"].map((name) => buttonMask(name));
const INPUT = [0, 0, A, 0, A, MENU, RIGHT, MENU, 0];

for (const build of BUILDS) {
  test(`every stack of ${build} leads back to the reset handler, and is the same without symbols`, async () => {
    const bundle = await load(build);
    const symbols = symbolsOf(bundle);
    const machine = new DebugMachine(bundle);
    const { processor } = machine.console;
    let interrupted = 0;
    for (let sample = 0; sample < 400; sample++) {
      machine.advance(0, { instructions: processor.instructions + 1 + ((sample * sample) % 1009) });
      const [known, guessed] = [symbols, undefined].map((given) =>
        new Unwinder(machine.loaded.code, given).unwind(processor.registers),
      );
      assert.is(symbols.functionAt(known.at(-1).address).name, "reset_handler");
      assert.equal(guessed, known);
      if (known.some(({ isInterrupted }) => isInterrupted)) interrupted++;
    }
    assert.ok(interrupted > 0);
  });
}

test("each check finds its place once, alike with and without shortcuts, and changes nothing", async () => {
  const bundle = await load();
  const machines = [
    new DebugMachine(bundle),
    new DebugMachine(bundle, { interpret: true }),
    new FirmwareMachine(bundle),
  ];
  for (const machine of machines) for (const buttons of INPUT) machine.step(buttons);
  const [fast, interpreted, plain] = machines;
  assert.equal(
    fast.findings.map(({ check, frame, place }) => [check, frame, Number(place.split(":")[1])]),
    [
      ["null", 3, lineOf("// null write")],
      ["malloc", 6, lineOf("// failed malloc")],
      ["stack", 7, lineOf("// stack into heap")],
    ],
  );
  assert.equal(interpreted.findings, fast.findings);
  assert.is(interpreted.instructionsReached, fast.instructionsReached);
  assert.is(plain.console.processor.cycles, fast.console.processor.cycles);
  assert.ok(Buffer.from(plain.processor.readRam()).equals(fast.processor.readRam()));
});

test("a finding that has been rewound over is found again", async () => {
  const warnings = [];
  const machine = new DebugMachine(await load(), { onWarning: (text) => warnings.push(text) });
  machine.step(0);
  const checkpoint = structuredClone(machine.checkpoints.save());
  for (let turn = 0; turn < 2; turn++) {
    machine.checkpoints.restore(checkpoint);
    assert.equal(machine.findings, []);
    machine.step(RIGHT);
  }
  assert.equal([warnings.length, warnings[1]], [2, warnings[0]]);
});

test("a stack folds a cycle of calls, cuts a long one short, and passes on no control character", () => {
  const call = (name: string) => ({ address: 0, name });
  const cycle = Array.from({ length: 100 }, (_, index) => call(index % 2 ? "odd" : "even"));
  assert.is(
    withStack("Oh.", [...cycle, call("ma\x1bin")]),
    "Oh.\n    at even\n    at odd\n    … those 2 calls 49 more times\n    at ma in",
  );
  const lines = withStack(
    "Oh.",
    Array.from({ length: 100 }, (_, index) => call(`f${index}`)),
  ).split("\n");
  assert.equal([lines.length, lines[23], lines.at(-1)], [32, "    … 70 more", "    at f99"]);
});

test.run();
