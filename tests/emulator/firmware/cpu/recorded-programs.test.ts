import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Clock } from "../../../../emulator/board/clock.ts";
import { Processor } from "../../../../emulator/firmware/cpu/processor.ts";
import { WAYS_TO_RUN } from "../../../helpers/processor.ts";

const folder = new URL("../../../data/cpu/", import.meta.url);
const lines = readFileSync(new URL("expected.jsonl", folder), "utf8").trim().split("\n");

for (const { file, crc32: checksum, first44 } of lines.map((line) => JSON.parse(line))) {
  for (const [way, options] of Object.entries(WAYS_TO_RUN).slice(0, 3)) {
    test(`${file} leaves the recorded RAM ${way}`, () => {
      let ended = false;
      const processor = new Processor(new Clock(), options);
      processor.memory.programFlash(0x4000, readFileSync(new URL(file, folder)));
      processor.reset(0x4000);
      for (let cycle = 20_000; !ended; cycle += 20_000) {
        processor.run({ cycle: cycle });
        ended = processor.bus.read(processor.registers[15], 2) === 0xe7fe;
      }
      const { ram } = processor.memory.state;
      assert.is(Buffer.from(ram.subarray(0, 44)).toString("hex"), first44);
      assert.is(crc32(ram.subarray(0, 1024)).toString(16).padStart(8, "0"), checksum);
    });
  }
}

test.run();
