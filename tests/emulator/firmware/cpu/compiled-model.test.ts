// The model that the build has compiled must do as its source does. Random programs here use every device in both.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { COMPILED_CONSOLE } from "#compiled-console";
import { Random } from "../../../../core/random.ts";
import { SdCard } from "../../../../emulator/firmware/card/sd-card.ts";
import { MetaConsole } from "../../../../emulator/firmware/console/meta-console.ts";
import type { CompiledModel } from "../../../../emulator/firmware/cpu/fast/compiled-model/link-model.ts";
import { SHORTCUTS, type Shortcut } from "../../../../emulator/firmware/cpu/fast/shortcuts.ts";
import { RAM, startDma, testBoard, type Writer } from "../../../helpers/board.ts";
import { bytesOf, code, STACK_TOP } from "../../../helpers/processor.ts";
import { accessTo, anyValue, DEVICES, STARTERS } from "../../../helpers/random-devices.ts";

const { PORT, DMAC, SERCOM4, TC5, DAC, SYSTICK } = DEVICES;
const [ISER, ICER] = [0xe000_e100, 0xe000_e180];
const [IMAGE, ROUTINES_START, STEPS_START] = [0x4000, 0x4100, 0x5000];
const MIX_IN_R2 = `
  0173  lsls r3, r6, #5
  18f6  adds r6, r6, r3
  18b6  adds r6, r6, r2`;

/** The program is a list of steps, each a routine with its r1 and r2. What it reads, and when it is interrupted, goes into r6. */
const ROUTINES = {
  main: `
    2750  movs r7, #0x50
    023f  lsls r7, r7, #8
    cf07  1: ldmia r7!, {r0, r1, r2}
    4780  blx r0
    e7fc  b 1b`,
  read1: `780a  ldrb r2, [r1]${MIX_IN_R2}`,
  read2: `880a  ldrh r2, [r1]${MIX_IN_R2}`,
  read4: `680a  ldr r2, [r1]${MIX_IN_R2}`,
  write1: "700a  strb r2, [r1]",
  write2: "800a  strh r2, [r1]",
  write4: "600a  str r2, [r1]",
  keepInR4: "4614  mov r4, r2",
  delay: `
    3a01  1: subs r2, #1
    d5fd  bpl 1b`,
  end: "e7fe  1: b 1b",
  /** It turns its own interrupt off, through r4. */
  handler: `
    f3ef 8005  mrs r0, ipsr
    016b  lsls r3, r5, #5
    18ed  adds r5, r5, r3
    182d  adds r5, r5, r0
    19ed  adds r5, r5, r7
    3810  subs r0, #16
    2101  movs r1, #1
    4081  lsls r1, r0
    6021  str r1, [r4]`,
};
type Routine = keyof typeof ROUTINES;
const addressOf = (name: Routine) => ROUTINES_START + 0x20 * Object.keys(ROUTINES).indexOf(name) + 1;

const REGISTERS = testBoard().processor.bus.windows.flatMap((window) =>
  window.device.table.map((register) => ({ window, register })),
);
const BUSY_REGISTERS = REGISTERS.filter(({ window }) => [PORT, DMAC, SERCOM4, TC5, DAC].includes(window.base));

/** What a game does with the SPI bus, in no particular order. */
const HABITS: ((chip: Writer, random: Random) => void)[] = [
  (chip, random) => chip.write32(PORT + 0x9c, 1 << [3, 22, 22, 23][random.below(4)]),
  (chip, random) => chip.write32(PORT + 0x1c, 1 << [2, 13, 27][random.below(3)]),
  (chip, random) => chip.write8(SERCOM4 + 0x28, [0x2a, 0x2b, 0x2c, random.below(256)][random.below(4)]),
  (chip, random) => {
    chip.write32(PORT + 0x94, 3 << 22);
    chip.write8(SERCOM4 + 0x28, 0x2c);
    chip.write32(PORT + 0x98, 1 << 23);
    const beats = 1 + random.below(3000);
    startDma(chip, random.below(3), 10, {
      btctrl: 0x0409,
      beats,
      source: STEPS_START + beats,
      destination: SERCOM4 + 0x28,
    });
  },
  (chip, random) => {
    const beats = 1 + random.below(600);
    startDma(chip, 3, 9, { btctrl: 0x0801, beats, source: SERCOM4 + 0x28, destination: RAM + 0x1000 + beats });
  },
  (chip, random) => chip.write32(DMAC + 0x10, random.below(16)),
  (chip, random) => chip.write16(DAC + 0x08, random.below(1024)),
  (chip) => chip.write8(TC5 + 0x0e, 0x10),
  (chip) => chip.write32(ISER, -1),
];

function randomImage(random: Random) {
  const steps: number[] = [];
  const step = (name: Routine, r1: number, r2: number) => void steps.push(addressOf(name), r1, r2);
  const chip: Writer = {
    write8: (address, value) => step("write1", address, value),
    write16: (address, value) => step("write2", address, value),
    write32: (address, value) => step("write4", address, value),
  };
  step("keepInR4", 0, ICER);
  chip.write32(PORT + 0x08, (1 << 2) | (1 << 13) | (1 << 27));
  chip.write32(PORT + 0x88, (1 << 3) | (3 << 22));
  for (const start of STARTERS) if (random.below(4) > 0) start(chip, random);
  const wildness = random.below(20);
  for (let count = 0; count < 400; count++) {
    const among = random.below(3) > 0 ? BUSY_REGISTERS : REGISTERS;
    const { window, register } = among[random.below(among.length)];
    const { offset, size } = accessTo(window, register, random);
    const roll = random.below(100);
    if (roll < wildness) step(`write${size}`, window.base + offset, anyValue(random));
    else if (roll < 45) step(`read${size}`, window.base + offset, 0);
    else if (roll < 60) step("delay", 0, random.below(1 << random.below(12)));
    else HABITS[random.below(HABITS.length)](chip, random);
  }
  chip.write32(SYSTICK, 0);
  step("end", 0, 0);
  const image = new Uint8Array(STEPS_START - IMAGE + 4 * steps.length);
  const words = new Uint32Array(image.buffer).fill(addressOf("handler"), 2, 48);
  words.set([STACK_TOP, addressOf("main")]);
  words.set(steps, (STEPS_START - IMAGE) / 4);
  for (const [name, listing] of Object.entries(ROUTINES)) {
    image.set(bytesOf(code(`${listing}\n4770  bx lr`)), addressOf(name as Routine) - 1 - IMAGE);
  }
  return image;
}

/** All that is heard, and the whole state. Half-way it goes back to a checkpoint. */
function play(seed: number, shortcuts: readonly Shortcut[]) {
  const heard: unknown[] = [];
  const hear = (what: unknown) => heard.push(what);
  const listeners = seed & 1 ? { sound: true, onTransfer: hear } : {};
  const meta = new MetaConsole(new SdCard(), { shortcuts, onSerialByte: hear, onWarning: hear, ...listeners });
  const runTo = (cycle: number) => {
    for (let stop = ""; stop !== "failure" && meta.processor.cycles < cycle; hear([stop, meta.processor.cycles])) {
      stop = meta.run({ cycle });
    }
  };
  meta.switchOn(randomImage(new Random(seed)), false);
  runTo(20_000);
  const checkpoint = meta.save();
  runTo(40_000);
  meta.restore(checkpoint);
  runTo(150_000);
  const { failure } = meta.state;
  const { registers, instructions, memory } = meta.processor;
  // After a fault, only the reference interpreter's registers are exact.
  const core = failure ? failure : { registers: registers.slice(0, 16), instructions, ram: memory.state.ram };
  return { heard, core, parts: meta.save().parts };
}

test("a random program does the same with every device, whether or not the model is compiled", () => {
  const property = fc.property(fc.noBias(fc.integer()), (seed) => {
    assert.ok(isDeepStrictEqual(play(seed, SHORTCUTS), play(seed, [])));
  });
  const numRuns = Number(process.env.RANDOM_PROGRAMS ?? 40);
  fc.assert(property, { seed: 1, numRuns, endOnFailure: true, includeErrorInReport: true });
});

// What the compiler cannot take is silently left to JavaScript, so a harmless change to a device could cost all the gain.
test("a usual frame seldom leaves the compiled model", () => {
  const model = COMPILED_CONSOLE as CompiledModel;
  const { link } = model;
  const calls: string[] = [];
  model.link = (root, fields) => {
    const imports = Object.entries(link(root, fields) as Record<string, (...args: number[]) => number>);
    const noting = imports.map(([name, action]) => [
      name,
      (...args: number[]) => calls.push(String(action)) && action(...args),
    ]);
    return Object.fromEntries(noting);
  };
  const meta = new MetaConsole(new SdCard(), {});
  model.link = link;
  meta.switchOn(readFileSync("tests/firmware/demo.bin"), false);
  for (let frame = 0; frame < 100; frame++) meta.run();
  calls.length = 0;
  assert.is(meta.run(), "buttons");
  assert.ok(calls.length > 0 && calls.length < 10, calls.join("\n"));
});

test.run();
