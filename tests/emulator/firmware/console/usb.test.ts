import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeDirectory } from "../../../../emulator/firmware/card/fat-directory.ts";
import { RAM, testBoard } from "../../../helpers/board.ts";
import { testWith } from "../../../helpers/programs.ts";
import { scratch } from "../../../helpers/scratch.ts";

const USB = 0x4100_5000;
const [SERIAL_IN, SERIAL_OUT, DRIVE_IN, DRIVE_OUT, GAMEPAD_IN] = [1, 2, 3, 4, 5];
const [TRCPT0, RXSTP, BK0RDY, BK1RDY] = [0x01, 0x10, 0x40, 0x80];

const interfaceOf = (number: number, kind: number) => [9, 4, number, 0, 0, kind, 0, 0, 0];
const endpointOf = (address: number) => [7, 5, address, 2, 64, 0, 0];
const INTERFACES = [
  [interfaceOf(0, 3), endpointOf(0x80 | GAMEPAD_IN)],
  [interfaceOf(1, 2), interfaceOf(2, 10), endpointOf(SERIAL_OUT), endpointOf(0x80 | SERIAL_IN)],
  [interfaceOf(3, 8), endpointOf(0x80 | DRIVE_IN), endpointOf(DRIVE_OUT)],
].flat(2);
const CONFIGURATION = [9, 2, 9 + INTERFACES.length, 0, 4, 1, 0, 0x80, 50, ...INTERFACES];

const bytesOf = (text: string) => new TextEncoder().encode(text);

/** A device driver, written as the datasheet describes, that has attached and opened endpoint 0. */
function attachDevice(files = new Map<string, Uint8Array>()) {
  const table = RAM;
  const chip = testBoard({}, files);
  const registers = (endpoint: number) => USB + 0x100 + 0x20 * endpoint;
  const take = (endpoint: number, flag: number) => {
    chip.wait(100);
    if (!(chip.read8(registers(endpoint) + 7) & flag)) return undefined;
    const start = chip.read32(table + 32 * endpoint) - RAM;
    const bytes = chip.ram.slice(start, start + (chip.read32(table + 32 * endpoint + 4) & 0x3fff));
    chip.write8(registers(endpoint) + 7, 0xff);
    return bytes;
  };
  const listen = (endpoint: number) => {
    chip.write32(table + 32 * endpoint, RAM + 0x1000);
    chip.write32(table + 32 * endpoint + 4, 512 << 14);
    chip.write8(registers(endpoint), 1);
    chip.write8(registers(endpoint) + 4, BK0RDY);
  };
  const send = (endpoint: number, bytes: ArrayLike<number>) => {
    chip.ram.set(bytes, 0x2000);
    chip.write32(table + 32 * endpoint + 16, RAM + 0x2000);
    chip.write32(table + 32 * endpoint + 20, bytes.length);
    chip.write8(registers(endpoint) + 5, BK1RDY);
    chip.wait(100);
  };
  /** Answers control requests for as long as they come, and lists them. */
  const enumerate = () => {
    const requests: number[][] = [];
    for (let setup = take(0, RXSTP); setup; setup = take(0, RXSTP)) {
      requests.push([...setup.subarray(0, 5)]);
      listen(0);
      if (setup[1] === 9) listen(SERIAL_OUT);
      send(0, setup[1] === 6 ? CONFIGURATION : []);
    }
    return requests;
  };
  chip.write8(registers(DRIVE_OUT) + 5, BK0RDY);
  chip.write32(USB + 0x24, table);
  chip.write8(USB, 2);
  chip.write16(USB + 0x08, 0);
  chip.wait(100);
  const wasReset = chip.read16(USB + 0x1c) === 8;
  chip.write16(USB + 0x1c, 8);
  chip.write8(registers(0) + 9, RXSTP);
  listen(0);
  return { chip, wasReset, take, listen, send, enumerate };
}

test("the computer resets a device, configures it, raises DTR and prints only its serial port", () => {
  const { chip, wasReset, send, enumerate } = attachDevice();
  assert.ok(wasReset);
  assert.equal(enumerate(), [
    [0x80, 6, 0, 2, 0],
    [0, 9, 1, 0, 0],
    [0x21, 0x22, 3, 0, 1],
  ]);
  send(SERIAL_IN, bytesOf("hello "));
  send(GAMEPAD_IN, bytesOf("report"));
  send(SERIAL_IN, bytesOf("world"));
  assert.is(chip.heard.serial, "hello world");
});

test("a request that the device drops is sent again", () => {
  const { chip, take, enumerate } = attachDevice();
  assert.ok(take(0, RXSTP));
  assert.not.ok(take(0, RXSTP));
  chip.wait(48_000 * 50);
  assert.is(enumerate().length, 3);
});

/** Serves READ(10) and WRITE(10) on this disk until the commands stop. */
function copyToDrive(disk: Buffer, files: Map<string, Uint8Array>) {
  const { chip, take, listen, send, enumerate } = attachDevice(files);
  enumerate();
  const receive = () => {
    listen(DRIVE_OUT);
    return take(DRIVE_OUT, TRCPT0);
  };
  for (let wrapper = receive(); wrapper; wrapper = receive()) {
    const command = Buffer.from(wrapper);
    const first = command.readUint32BE(17);
    for (let sector = first; sector < first + command.readUint16BE(22); sector++) {
      if (command[15] === 0x28) send(DRIVE_IN, disk.subarray(sector * 512, sector * 512 + 512));
      else disk.set(receive() ?? [], sector * 512);
    }
    send(DRIVE_IN, bytesOf("USBS".padEnd(13, "\0")));
  }
  return chip.heard.warnings;
}

function formatVolume() {
  const path = join(scratch(), "drive.img");
  execFileSync("mformat", ["-C", "-T", "128", "-h", "1", "-s", "32", "-c", "1", "-i", path, "::"]);
  return path;
}

testWith("mformat", "mtype")("a game's scripts are copied to its drive, where mtools reads them", () => {
  const path = formatVolume();
  const masterBootRecord = Buffer.alloc(512);
  masterBootRecord.writeUint32LE(1, 454);
  const disk = Buffer.concat([masterBootRecord, readFileSync(path)]);
  const scripts = { "code.py": "print(1)\n".repeat(200), "lib/__init__.py": "", "lib/deep/a long name.py": "x = 1" };
  const files = new Map(Object.entries({ ...scripts, "ICON.BMP": "BM" }).map(([name, text]) => [name, bytesOf(text)]));
  assert.equal(copyToDrive(disk, files), []);
  writeFileSync(path, disk.subarray(512));
  for (const [name, text] of Object.entries(scripts)) {
    assert.is(execFileSync("mtype", ["-i", path, `::${name}`], { encoding: "utf8" }), text);
  }
  assert.not.ok(disk.includes("ICON"));
});

testWith("mformat")("files that do not fit the drive leave it as it was, with a warning", () => {
  const path = formatVolume();
  const disk = readFileSync(path);
  assert.match(copyToDrive(disk, new Map([["code.py", new Uint8Array(70_000)]]))[0], "do not fit");
  assert.ok(disk.equals(readFileSync(path)));
});

test("an empty folder arrives on the drive with nothing in it", () => {
  // The boot sector, one FAT, a root of 16 entries, and then five clusters of one sector.
  const disk = Buffer.alloc(8 * 512);
  disk.set([0xeb, 0x3c, 0x90]);
  disk.set([0, 2, 1, 1, 0, 1, 16, 0, 8, 0, 0xf8, 1, 0], 11);
  assert.equal(copyToDrive(disk, new Map([["lib/", new Uint8Array(0)]])), []);
  const entriesIn = (sector: number) => [...decodeDirectory([disk.subarray(sector * 512, sector * 512 + 512)])];
  assert.equal(entriesIn(2), [{ name: "lib", isFolder: true, firstCluster: 2, size: 0 }]);
  assert.equal(entriesIn(3), []);
});

test.run();
