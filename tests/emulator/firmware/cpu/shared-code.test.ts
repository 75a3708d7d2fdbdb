import { test } from "uvu";
import * as assert from "uvu/assert";
import { RegionStore } from "../../../../emulator/firmware/cpu/fast/regions/region-store.ts";
import type { Processor } from "../../../../emulator/firmware/cpu/processor.ts";
import { monitorOf } from "../../../../emulator/firmware/debug/monitor/monitor.ts";
import { boot, bytesOf, code, MAIN, outcomeOf } from "../../../helpers/processor.ts";

/** Adds to r4 for ever. While r5 is not 0, it takes the branch's other way now and then. */
const MAIN_LOOP = code(`
  3401  1: adds r4, #1
  422c  tst r4, r5
  d0fc  beq 1b
  3603  adds r6, #3
  e7fa  b 1b`);
const OTHER_WAY = MAIN + 6;

/** Runs the loop, and says what came of it and which modules it linked on the way. */
function run(store: RegionStore | undefined, r5: number, prepare?: (processor: Processor) => void) {
  const machine = boot({ main: MAIN_LOOP, registers: { 5: r5 }, shortcuts: store ? undefined : [] });
  const { processor } = machine;
  const { Instance } = WebAssembly;
  const modules: WebAssembly.Module[] = [];
  processor.shareCode(store);
  prepare?.(processor);
  // The first step links the runtime and the interpreter, which are no regions.
  processor.run({ cycle: 1 });
  WebAssembly.Instance = new Proxy(Instance, {
    construct: (_, [module, imports]) => modules.push(module) && new Instance(module, imports),
  });
  try {
    processor.run({ cycle: 100_000 });
  } finally {
    WebAssembly.Instance = Instance;
  }
  return { outcome: { ...outcomeOf(machine), reached: monitorOf(processor).reachedCount }, modules };
}

function afterAnother(r5: number, prepare?: (processor: Processor) => void) {
  const store = new RegionStore();
  const first = run(store, 1);
  const second = run(store, r5, prepare);
  assert.equal(second.outcome, run(undefined, r5, prepare).outcome);
  assert.ok(second.modules.length > 0);
  return second.modules.filter((module) => first.modules.includes(module)).length / second.modules.length;
}

test("a processor takes the regions that another has made", () => {
  assert.is(afterAnother(2), 1);
});

test("it does not take one with code that it has never run, so its coverage is its own", () => {
  assert.is(afterAnother(0), 0);
});

test("it does not take one that would run over a probe", () => {
  const probe = (processor: Processor) => processor.parts.hooks.setProbe(OTHER_WAY, () => processor.registers[7]++);
  assert.is(afterAnother(2, probe), 0);
});

test("it takes none that were made for another timing of memory", () => {
  const slow = (processor: Processor) => processor.setMemorySettings({ flashCycles: 2, isCached: false, ramCycles: 0 });
  assert.is(afterAnother(2, slow), 0);
});

test("it takes none once its flash has changed", () => {
  const reprogram = ({ memory }: Processor) => memory.programFlash(OTHER_WAY, bytesOf(code("3605  adds r6, #5")));
  assert.is(afterAnother(2, reprogram), 0);
});

test.run();
