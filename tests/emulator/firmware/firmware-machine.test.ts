import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import wavefile from "wavefile";
import { buttonMask } from "../../../emulator/board/buttons.ts";
import { GameFailure } from "../../../emulator/board/errors.ts";
import type { Machine, MachineOptions, PanelTransfer } from "../../../emulator/board/machine.ts";
import { FirmwareMachine } from "../../../emulator/firmware/firmware-machine.ts";
import { PACKAGE_ROOT } from "../../../emulator/node/installation/package-paths.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";
import { scratch } from "../../helpers/scratch.ts";

const DEMO_PATH = join(PACKAGE_ROOT, "tests/firmware/demo.bin");
const DEMO = readFileSync(DEMO_PATH);
const [A, B, RIGHT, DOWN] = (["a", "b", "right", "down"] as const).map(buttonMask);
const [YELLOW, RED] = [0xf720, 0xd8e4];

function start(image: Uint8Array, options: MachineOptions = {}, files = new Map()) {
  const heard = { printed: "", warnings: [] as string[] };
  const machine = new FirmwareMachine(
    { kind: "firmware", name: "game", image, files },
    {
      onPrint: (text) => (heard.printed += text),
      onWarning: (message) => heard.warnings.push(message),
      ...options,
    },
  );
  return Object.assign(machine, { heard });
}

const play = (machine: Machine, ...frames: number[]) => frames.map((buttons) => machine.step(buttons));
const pixelAt = (machine: Machine, x: number, y: number) => machine.readScreen()[y * 160 + x];
const ramWord = (machine: Machine) => Buffer.from(machine.processor?.readRam() ?? []).readUint32LE(0);

function failureOf(run: () => void) {
  try {
    run();
  } catch (error) {
    if (error instanceof GameFailure) return error;
    throw error;
  }
  throw new Error("The game did not fail.");
}

/** An image that loads r0 to r3 with these words and runs this Thumb code, then `b .`, as every handler does too. */
function program(registers: number[], code: number[], data = "") {
  const image = Buffer.alloc(0x300);
  image.writeUint32LE(0x2000_7ffc);
  for (let vector = 1; vector < 44; vector++) image.writeUint32LE(vector === 1 ? 0x4101 : 0x40c1, 4 * vector);
  image.writeUint16LE(0xe7fe, 0xc0);
  // adr r0, 0x4180; ldm r0, {r0-r3}
  for (const [index, opcode] of [0xa01f, 0xc80f, ...code, 0xe7fe].entries())
    image.writeUint16LE(opcode, 0x100 + 2 * index);
  for (const [index, word] of registers.entries()) image.writeUint32LE(word, 0x180 + 4 * index);
  image.write(data, 0x200);
  return image;
}

const DATA = 0x4200;
/** ldr r3, [r3]; blx r3 */
const CALL_THROUGH_R3 = [0x681b, 0x4798];
/** str r1, [r0] */
const STORE_R1_AT_R0 = 0x6001;

test("each frame gets its own buttons, and ends just before the next read", () => {
  const machine = start(DEMO);
  const durations = play(machine, 0, RIGHT, RIGHT | B);
  assert.equal(
    [75, 76, 91, 92].map((x) => pixelAt(machine, x, 60) === RED),
    [false, true, true, false],
  );
  durations.push(machine.step(0));
  assert.is(pixelAt(machine, 76, 60), YELLOW);
  for (const ms of durations.slice(2)) assert.is(ms.toFixed(1), "40.0");
  assert.is(machine.frame, 4);
});

for (const options of [{}, { interpret: true }]) {
  test(`read N gets frame N's buttons from a driver with no call or loop${options.interpret ? ", when interpreted" : ""}`, () => {
    // Raises PB03, makes it an output and starts SERCOM4. Then: select, send, wait, read, deselect, store the buttons.
    const prepare = [0x6181, 0x6081, 0x2402, 0x0424, 0x6054, 0x240e, 0x6014];
    const turn = [0x6141, 0x6291, ...new Array(30).fill(0x46c0), 0x6a94, 0x6181, 0x43e4, 0x701c, 0x3301, 0xe7d9];
    const machine = start(program([0x4100_4480, 1 << 3, 0x4200_1800, 0x2000_0000], [...prepare, ...turn]), options);
    const given = Uint8Array.from({ length: 20_000 }, (_, frame) => 1 << (frame % 7));
    for (const buttons of given) machine.step(buttons);
    assertSamePixels(machine.processor.peek(0x2000_0000, given.length), given);
  });
}

test("a checkpoint of another game, or of another release, is refused and changes nothing", () => {
  const [machine, other] = [start(DEMO), start(program([], []))];
  play(machine, 0, 0);
  const own = machine.checkpoints.save();
  assert.throws(() => machine.checkpoints.restore(other.checkpoints.save()), /another build of game/);
  assert.throws(() => machine.checkpoints.restore({ ...own, version: 0 }), /not from this release/);
  assert.equal(machine.checkpoints.save(), own);
});

test("a run that is paused, peeked at and moved to another machine in mid-frame goes as one that is not", () => {
  const [plain, paused, heir] = [0, 1, 2].map(() => start(DEMO, { sound: true }));
  const devices = [0x4200_1800, 0x4200_0800, 0x4200_4000, 0x4100_4800, 0x4100_5000, 0x4200_4400, 0xe000_e010];
  const finish = (machine: FirmwareMachine) => [
    play(machine, A, A, 0),
    crc32(machine.processor.readRam()),
    machine.processor.instructions,
  ];
  play(plain, 0, A);
  for (const buttons of [0, A]) {
    while (paused.advance(buttons, { cycle: paused.console.processor.cycles + 77_777 }) !== "frame") {
      for (const address of devices) assert.is(paused.processor.peek(address, 0x30).length, 0x30);
    }
  }
  assert.is(paused.advance(A, { instructions: paused.processor.instructions + 12_345 }), "limit");
  heir.checkpoints.restore(structuredClone(paused.checkpoints.save()));
  const expected = finish(plain);
  assert.equal([finish(paused), finish(heir), paused.heard], [expected, expected, plain.heard]);
  assertSamePixels(paused.takeSound(), plain.takeSound());
});

test("peek stops where memory ends, and poke reaches RAM, flash and devices", () => {
  const { console: meta } = start(DEMO);
  assert.equal([meta.peek(0x2000_7ffe, 4).length, meta.peek(0x3000_0000, 4).length], [2, 0]);
  for (const address of [0x2000_1000, 0x3_0000, 0x4200_3418]) {
    assert.ok(meta.poke(address, Uint8Array.of(1, 2)));
    assert.equal([...meta.peek(address, 2)], [1, 2]);
  }
  assert.not.ok(meta.poke(0x2000_7fff, Uint8Array.of(1, 2)));
});

for (const [table, usb, expected, warns] of [
  [0x2000_1000, undefined, "in", false],
  [0x2000_7e00, undefined, "out", true],
  [0x2000_7e00, "in", "in", false],
  [0x2000_7e00, "out", "out", false],
] as const) {
  test(`with the USB driver's table at 0x${table.toString(16)} and the option ${usb}, the cable is ${expected}`, () => {
    // Sets DESCADD, enables the device and attaches it: str r1, [r0, #0x24]; strb r2, [r0]; strh r3, [r0, #8]
    const machine = start(program([0x4100_5000, table, 2, 0], [0x6241, 0x7002, 0x8103]), { usb });
    machine.step(0);
    const wasReset = machine.processor.peek(0x4100_501c, 1)[0] === 8;
    assert.equal([machine.setUp.usb, wasReset], [expected, expected === "in"]);
    assert.is(
      machine.heard.warnings.some((warning) => warning.includes("--usb in")),
      warns,
    );
  });
}

test("the guess at a game's folder is told, and --folder and a scenario's key overrule it", async () => {
  const scenario = (folder: string) => JSON.stringify({ game: "./game", folder, usb: "out", snapshots: [2] });
  const cwd = scratch({ "game/a.bin": DEMO, "game/count.txt": "041", "a.scenario.json": scenario("/Other/") });
  const run = (...args: string[]) => gbmeta(["run", "--frames", "2", ...args], { cwd });
  const [guessed, chosen, byKey, wrong] = await Promise.all([
    run("game"),
    run("game", "--folder", "demo.", "--json"),
    run("a.scenario.json", "--json"),
    run("game", "--folder", "a/b"),
  ]);
  assert.match(guessed.stdout, "files went in /DEMO");
  assert.equal([guessed.stderr, chosen.stderr, byKey.stderr], ["count 041\n", "count 041\n", "count 000\n"]);
  const { folder, usb } = JSON.parse(byKey.stdout);
  assert.equal([folder, usb, wrong.status], ["Other", "out", 2]);
});

test("the lights follow the data pin, and Serial1 is printed", () => {
  const machine = start(DEMO);
  play(machine, 0, A, DOWN);
  assert.equal([...machine.readLights().subarray(0, 6)], [255, 128, 0, 0, 0, 0]);
  assert.is(machine.heard.printed, "count 000\ncount 001\n");
});

test("transfers are reported with their rows and times, as they reach the screen", () => {
  const seen: (PanelTransfer & { pixel: number })[] = [];
  const machine: Machine = start(DEMO, {
    onTransfer: (transfer) => seen.push({ ...transfer, pixel: pixelAt(machine, 80, 64) }),
  });
  play(machine, 0, B);
  const frame = seen.slice(-16);
  assert.equal(
    frame.map(({ firstRow, lastRow }) => [firstRow, lastRow]),
    frame.map((_, n) => [8 * n, 8 * n + 7]),
  );
  assert.is(
    frame.findIndex(({ pixel }) => pixel === RED),
    8,
  );
  assert.is(frame.reduce((ms, { startMs, endMs }) => ms + endMs - startMs, 0).toFixed(2), "13.65");
  assert.ok(frame[0].startMs > 0 && frame[15].endMs < 40);
});

test("neither the interpreter nor any listener changes what happens", () => {
  const [plain, ...others] = [{}, { interpret: true }, { sound: true, onTransfer() {} }].map((options) => {
    const machine = start(DEMO, options);
    const durations = play(machine, 0, A, A | RIGHT);
    return { durations, screen: machine.readScreen(), ram: machine.processor?.readRam() ?? [] };
  });
  for (const other of others) {
    assert.equal(other.durations, plain.durations);
    assertSamePixels(other.screen, plain.screen);
    assertSamePixels(other.ram, plain.ram);
  }
});

test("a checkpoint carries a run, with its sound and card, to another machine", () => {
  const [first, second] = [start(DEMO, { sound: true }), start(DEMO, { sound: true })];
  play(first, 0, A, A);
  first.takeSound();
  second.checkpoints?.restore(structuredClone(first.checkpoints?.save() ?? {}));
  assert.equal(play(second, A, RIGHT, A), play(first, A, RIGHT, A));
  assertSamePixels(second.readScreen(), first.readScreen());
  assertSamePixels(second.takeSound(), first.takeSound());
  assert.equal(second.readCardChanges(), first.readCardChanges());
});

test("checkpoints from before and after a game's files reach its folder serve in any machine", () => {
  const files = new Map([["count.txt", Buffer.from("041")]]);
  const first = start(DEMO, {}, files);
  const before = structuredClone(first.checkpoints?.save() ?? {});
  play(first, 0, 0);
  const after = structuredClone(first.checkpoints?.save() ?? {});
  assert.is(first.heard.printed, "count 041\n");

  const second = start(DEMO, {}, files);
  second.checkpoints?.restore(after);
  for (const machine of [first, second]) play(machine, A, 0, 0);
  assert.equal(second.readCardChanges(), first.readCardChanges());
  assert.is(second.heard.printed, "count 042\n");
  second.checkpoints?.restore(before);
  play(second, 0, 0);
  assert.is(second.heard.printed, "count 042\ncount 041\n");
});

test("looking for a game's folder is neither seen nor heard", () => {
  const count = Buffer.from("041");
  const [placed, given] = [
    [new Map([["count.txt", count]]), undefined],
    [new Map(), new Map([["DEMO/count.txt", count]])],
  ].map(([files, card]) => {
    const transfers: PanelTransfer[] = [];
    const machine = start(DEMO, { card, sound: true, onTransfer: (transfer) => transfers.push(transfer) }, files);
    const durations = play(machine, A, A, 0);
    return [durations, machine.heard, transfers, crc32(machine.takeSound())];
  });
  assert.equal(placed, given);
});

test("files that do not fit on the card are refused", () => {
  const names = Array.from({ length: 700 }, (_, index) => `a folder with a long name ${index}/a`);
  assert.throws(() => start(DEMO, {}, new Map(names.map((name) => [name, new Uint8Array()]))), /too many files/);
});

for (const interpret of [true, false]) {
  test(`the card's select pin rests high after a reset${interpret ? ", when interpreted" : ""}`, () => {
    // str r1, [r0, #16]; ldr r1, [r0, #32]; str r1, [r2]
    const machine = start(program([0x4100_4400, 0, 0x2000_0000], [0x6101, 0x6a01, 0x6011]), { interpret });
    machine.advance(0, { cycle: 1000 });
    assert.is(ramWord(machine), 1 << 27);
  });

  test(`the sound runs up to a hard fault${interpret ? ", when interpreted" : ""}`, () => {
    // 1: ldr r2, [r0]; subs r1, #1; bne 1b; udf. A turn takes 8 cycles, so this lasts 10 ms.
    const image = program([0x4100_4400, 60_000], [0x6802, 0x3901, 0xd1fc, 0xde00]);
    const machine = start(image, { interpret, sound: true });
    failureOf(() => play(machine, 0));
    assert.is(machine.takeSound().length, 441);
  });
}

test("a hard fault ends the run with its address, cause and frame", () => {
  const machine = start(DEMO);
  const failure = failureOf(() => play(machine, B, 0, DOWN, 0, B));
  assert.match(failure.message, /^game crashed in frame 5: hard fault at 0x0000\w{4}: .*0x20000001.*not aligned/);
  assert.equal([failure.frame, failureOf(() => machine.step(0)).message], [5, failure.message]);
});

test("a program that stops has a frame of 10 s, then frames of 250 ms, and one warning", () => {
  const machine = start(program([], []), { failOnFreeze: true });
  assert.equal(play(machine, 0, 0, 0).map(Math.round), [10_000, 250, 250]);
  assert.equal(machine.heard.warnings, ["The game has stopped in an endless loop at 0x00004104."]);
});

test("frames still end if the buttons are left selected while bytes cross the bus", () => {
  // Makes PB03 an output and enables SERCOM4, then sends a byte every 2 ms for ever: str r3, [r2];
  // 1: str r3, [r2, #0x28]; lsls r0, r3, #11; 2: subs r0, #1; bne 2b; b 1b
  const image = program(
    [0x4100_4488, 1 << 3, 0x4200_1800, 0x0e],
    [STORE_R1_AT_R0, 0x6013, 0x6293, 0x02d8, 0x3801, 0xd1fd, 0xe7fa],
  );
  assert.equal(play(start(image, { usb: "in" }), 0, 0).map(Math.round), [10_002, 250]);
});

for (const [coldBoot, rcause, color] of [
  [false, 0x40, 0x0000],
  [true, 0x01, 0xffff],
] as const) {
  test(`a ${coldBoot ? "cold" : "warm"} boot shows in RCAUSE, and in whether the panel is awake`, () => {
    // ldrb r1, [r2]
    const machine = start(program([0x2000_0000, 0, 0x4000_0438], [0x7811, STORE_R1_AT_R0]), { coldBoot });
    machine.step(0);
    assert.equal([ramWord(machine), pixelAt(machine, 0, 0)], [rcause, color]);
  });
}

for (const [name, image, message] of [
  // Enables IRQ 20, then makes it pending: str r1, [r2]
  ["an interrupt with no handler", program([0xe000_e100, 1 << 20, 0xe000_e200], [STORE_R1_AT_R0, 0x6011]), /hung.*TC5/],
  ["resetting again and again", program([0xe000_ed0c, 0x05fa_0004], [STORE_R1_AT_R0]), /hung.*reset 16 times/],
  ["an error report", program([2, 0, 0, 0x3fe8], CALL_THROUGH_R3), /reported a hard fault/],
  ["entering upload mode", program([0, 0, 0, 0x3fec], CALL_THROUGH_R3), /upload/],
  ["starting a missing game", program([DATA, 0, 0, 0x3ff8], CALL_THROUGH_R3, "/x.bin"), /"\/x.bin".*not on the card/],
  ["starting a text file", program([DATA, 0, 0, 0x3ff8], CALL_THROUGH_R3, "a.txt"), /not a META program/],
  // bkpt 0xe5, as in the stand-in's lock()
  ["a breakpoint of the game's own", program([], [0xbee5]), /hard fault at 0x00004104: it ran a breakpoint/],
  // blx r3
  ["a stray jump into the bootloader", program([0, 0, 0, 0x101], [0x4798]), /hard fault/],
] as const) {
  test(`${name} ends the run`, () => {
    const machine = start(image, { card: new Map([["a.txt", Buffer.from("Just some words.")]]) });
    assert.match(failureOf(() => machine.step(0)).message, message);
  });
}

for (const [name, image, path] of [
  ["game()", program([DATA, 0, 0, 0x3ff8], CALL_THROUGH_R3, "/other/OTHER.BIN"), "Other/Other.bin"],
  ["loader()", program([0, 0, 0, 0x3ff4], CALL_THROUGH_R3), "loader.bin"],
] as const) {
  test(`the bootloader's ${name} flashes a program from the card and starts it`, () => {
    const machine = start(image, { card: new Map([[path, DEMO]]) });
    play(machine, 0, 0);
    assert.is(pixelAt(machine, 80, 64), YELLOW);
  });
}

for (const [name, registers, word] of [
  ["flash_write() programs words", [1, DATA, 0x8004, 0x3fd8], 0x6463_6261],
  ["flash_delete() erases from a row to the end", [DATA + 8, 0, DATA, 0x3fdc], 0xffff_ffff],
] as const) {
  test(`the bootloader's ${name}, and returns`, () => {
    // Then copies the word at r2 to the start of RAM: ldr r1, [r2]; movs r0, #1; lsls r0, #29
    const machine = start(
      program([...registers], [...CALL_THROUGH_R3, 0x6811, 0x2001, 0x0740, STORE_R1_AT_R0], "abcd"),
    );
    machine.step(0);
    assert.is(ramWord(machine), word);
  });
}

test("--wav holds the whole run, and a 500 Hz tone has its pitch", async () => {
  const path = join(scratch(), "sound.wav");
  const { stdout } = await gbmeta(["run", DEMO_PATH, "--frames=12", "--input=2-12:a", "--wav", path, "--json"]);
  const samples = new wavefile.WaveFile(readFileSync(path)).getSamples();
  assert.ok(Math.abs(samples.length - JSON.parse(stdout).emulatedMs * 44.1) <= 1);
  const fifthOfSecond = samples.slice(-8821);
  assert.is(fifthOfSecond.filter((sample, index) => sample >= 0 && fifthOfSecond[index - 1] < 0).length, 100);
});

test.run();
