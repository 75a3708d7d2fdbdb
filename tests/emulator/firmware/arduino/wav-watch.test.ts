import { test } from "uvu";
import * as assert from "uvu/assert";
import { watchWavFiles } from "../../../../emulator/firmware/arduino/wav-watch.ts";
import { SdCard } from "../../../../emulator/firmware/card/sd-card.ts";
import { encodeWav } from "../../../../emulator/node/assets/sounds/wav.ts";
import { testBoard } from "../../../helpers/board.ts";
import { mount, readSector } from "../../../helpers/card.ts";

const TC5 = 0x4200_3400;

/** What is said as a game opens a file of this rate, while its timer overflows every `period` cycles. */
function warningsFor(sampleRate: number, period?: number) {
  const chip = testBoard();
  if (period) {
    chip.write16(TC5, 0x22);
    chip.write16(TC5 + 0x18, period - 1);
  }
  const card = new SdCard(new Map([["tune.wav", encodeWav({ samples: new Uint8Array(8), sampleRate })]]));
  const warnings = [];
  watchWavFiles(card, chip.board.chip.timers.TC5, (message) => warnings.push(message));
  readSector(card, mount(card).cluster(2));
  return warnings.join();
}

test("a compiled game is warned of a WAV that is not at its own mixer's rate", () => {
  assert.match(warningsFor(22_050, 1088), /^tune\.wav is 8-bit mono at 22050 Hz, so a console plays it at 200% of its/);
  assert.match(warningsFor(44_100, 2176), /at 50% of its speed.*--sample-rate 22050/);
});

test("a WAV at that rate, or one that no mixer plays, gets no warning", () => {
  assert.equal([warningsFor(44_100, 1088), warningsFor(22_050, 2176), warningsFor(22_050)], ["", "", ""]);
});

test.run();
