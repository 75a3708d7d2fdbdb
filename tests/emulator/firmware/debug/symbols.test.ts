import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { InputError } from "../../../../emulator/board/errors.ts";
import { decodeScalar } from "../../../../emulator/firmware/debug/data-types.ts";
import { demangle } from "../../../../emulator/firmware/debug/elf/demangle.ts";
import { ElfFile } from "../../../../emulator/firmware/debug/elf/elf-file.ts";
import { LineCoverage } from "../../../../emulator/firmware/debug/line-coverage.ts";
import { joinPaths, ownFiles } from "../../../../emulator/firmware/debug/source-paths.ts";
import { Symbols } from "../../../../emulator/firmware/debug/symbols.ts";
import { BUILDS, elfBytes, elfPath } from "../../../helpers/bugs.ts";
import { openPath } from "../../../helpers/carts.ts";
import { testWith } from "../../../helpers/programs.ts";
import { scratch } from "../../../helpers/scratch.ts";

const open = (bytes: Uint8Array) => new Symbols(new ElfFile("game.elf", bytes));
const binutils = (tool: string, args: string[], input?: string) =>
  execFileSync(`arm-none-eabi-${tool}`, args, { input, encoding: "utf8" });

for (const build of BUILDS) {
  testWith("arm-none-eabi-addr2line")(`${build} has addr2line's lines and inlined calls at every instruction`, () => {
    const listing = binutils("objdump", ["-d", elfPath(build)]);
    const addresses = [...listing.matchAll(/^ +([\da-f]+):\t[\da-f]{4}( [\da-f]{4})? *\t[a-z]/gm)].map(
      ([, hex]) => hex,
    );
    const answers = binutils("addr2line", ["-a", "-i", "-s", "-e", elfPath(build)], addresses.join("\n")).split(
      /^0x.*\n/m,
    );
    const symbols = open(elfBytes(build));
    assert.ok(addresses.length > 700);
    for (const [index, address] of addresses.entries()) {
      const expected = answers[index + 1]
        .trim()
        .replace(/ \(discriminator.*/g, "")
        .replace(/.*:[?0]$/gm, "");
      const places = symbols.placesAt(Number.parseInt(address, 16));
      const found = places.map(({ file, line }) => (file ? `${file.split("/").at(-1)}:${line}` : ""));
      assert.is(found.join("\n"), expected, `at 0x${address}`);
    }
  });

  testWith("arm-none-eabi-objcopy")(`${build} holds the image that objcopy makes`, () => {
    const bin = join(scratch(), "game.bin");
    binutils("objcopy", ["-O", "binary", elfPath(build), bin]);
    assert.ok(readFileSync(bin).equals(new ElfFile(build, elfBytes(build)).readImage()));
  });

  test(`the globals of ${build} read as its setup has set them`, async () => {
    const machine = (await openPath(elfPath(build))).start();
    for (let frame = 0; frame < 3; frame++) machine.step(0);
    const ram = machine.processor.readRam();
    const { globals } = open(elfBytes(build));
    const read = (name: string, ...path: (string | number)[]) => {
      let { type, address, bits } = globals.find(name);
      for (const step of path) {
        const part = type.members?.get(step) ?? { type: type.element, offset: step * type.element.bytes };
        [type, address, bits] = [part.type, address + part.offset, part.bits];
      }
      return decodeScalar(type, ram, address - 0x20000000, bits);
    };
    assert.equal(
      ["y", "lives", "luck", "speed", "speed_bits", "self"].map((member) => read("hero", member)),
      [20, 5, -9, 1.5, 0x3fc00000, globals.find("hero").address],
    );
    assert.equal([read("hero", "name", 1), read("level", 1, 2), read("score")], [100, 7, -5_000_000_000]);
    assert.equal([read("world::Hero::count"), read("loop::presses"), read("bugs::frames")], [1, 0, 4]);
    assert.equal(
      ["Playing", "Mode::Playing", "FRAME_MS"].map((name) => globals.find(name).value),
      [200, 200, 40],
    );
    assert.is(globals.find("no_hero").type.target.members.get("name").type.name, "char[6]");
    assert.is(globals.find("Enemy::hero"), undefined);
  });
}

test("a C++ symbol gives its qualified name, as c++filt has it less the parameters and template arguments", () => {
  for (const [symbol, name] of [
    ["_Z4loopv", "loop"],
    ["_ZL8draw_rowPti.constprop.0", "draw_row"],
    ["_ZNK5world4Hero5aliveEv", "world::Hero::alive"],
    ["_ZN5world4HeroC2Ei", "world::Hero::Hero"],
    ["_ZN4ListI5EnemyLi12EED1Ev", "List::~List"],
    ["_ZN4ListIN5world5EnemyEE3addERKS1_", "List::add"],
    ["_ZN12_GLOBAL__N_14stepEv", "step"],
    ["_ZN3VecpLERKS_", "Vec::operator+="],
    ["_ZThn4_N4Boss4drawEv", "Boss::draw"],
    ["_ZSt9terminatev", "std::terminate"],
    ["_Znwj", "operator new"],
    ["memcpy", "memcpy"],
  ]) {
    assert.is(demangle(symbol), name);
  }
});

test("the author's files are told from those of libraries, wherever each lies", () => {
  const own = [
    "C:/Users/A/Arduino/libraries/Gamebuino_META/examples/Pong/Pong.ino",
    "C:/Users/A/Arduino/libraries/Gamebuino_META/examples/Pong/src/ball.h",
    "/home/a/game/src/main.cpp",
    "/home/a/game/lib/maps/maps.cpp",
  ];
  const others = [
    "C:/Users/A/Arduino/libraries/Gamebuino_META/src/utility/Image.cpp",
    "C:/Users/A/AppData/Local/Arduino15/packages/gamebuino/hardware/samd/1.2.2/cores/arduino/main.cpp",
    "/home/a/game/.pio/libdeps/meta/Easing/easing.h",
    "/home/a/clones/meta/src/Gamebuino-Meta.h",
    "/home/a/clones/meta/src/utility/Sound.cpp",
    "/home/a/clones/core/cores/arduino/Arduino.h",
    "/usr/include/newlib/stdio.h",
  ];
  assert.equal([...ownFiles([...own, ...others])], own);
  assert.is(joinPaths("c:\\build", "d:\\games\\a\\..\\b", ".\\b.ino"), "d:/games/b/b.ino");
});

test("a damaged file gives answers or an error that names it, and never anything else", () => {
  const files = BUILDS.map((build) => elfBytes(build));
  const change = fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(0, 1, 0x7f, 0x80, 0xff), fc.nat(255)));
  let refusals = 0;
  const attempt = (read: () => unknown) => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof InputError) || !/game\.elf|The (game|compiler) has/.test(error.message)) throw error;
      refusals++;
    }
  };
  const property = fc.property(fc.nat(2), fc.array(change, { minLength: 1, maxLength: 30 }), (file, changes) => {
    const bytes = files[file].slice();
    for (const [place, value] of changes) bytes[place % bytes.length] = value;
    attempt(() => {
      const symbols = open(bytes);
      attempt(() => symbols.elf.readImage());
      attempt(() => new LineCoverage(symbols, new Map()).measure([new Uint8Array(0x20000)]));
      attempt(() => {
        for (let address = 0x4000; address < 0x4c00; address += 46) {
          symbols.placesAt(address);
          symbols.frameLayoutAt(address);
        }
      });
      for (const name of ["hero", "level", "no_hero", "Playing", "LEVELS"]) {
        attempt(() => [...(symbols.globals.find(name)?.type.members?.values() ?? [])].map(({ type }) => type.name));
      }
    });
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
  assert.ok(refusals > 50);
});

test.run();
