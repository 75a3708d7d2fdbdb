import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { GameLog } from "../../../emulator/browser/studio/game-log.ts";

test("read at any frame, the log is what was last printed in each frame up to it", () => {
  const edit = fc.record({ frame: fc.nat(8), texts: fc.array(fc.string(), { minLength: 1 }), branch: fc.boolean() });
  const property = fc.property(fc.array(edit), fc.nat(9), (edits, at) => {
    const log = new GameLog();
    const plain: string[] = Array(10).fill("");
    for (const { frame, texts, branch } of edits) {
      if (branch) log.dropFrom(frame);
      if (branch) plain.fill("", frame);
      for (const [index, text] of texts.entries()) log.print(frame, text, index === 0);
      plain[frame] = texts.join("");
    }
    assert.equal(log.printedUpTo(at), { earlier: plain.slice(0, at).join(""), latest: plain[at], cut: false });
  });
  fc.assert(property, { seed: 1 });
});

test("a flood keeps its end, and says that there was more", () => {
  const log = new GameLog();
  for (let frame = 1; frame <= 1000; frame++) log.print(frame, `${"x".repeat(30_000)}${frame}`, true);
  const { earlier, latest, cut } = log.printedUpTo(1000);
  assert.equal([earlier.length, earlier.slice(-4), latest.slice(-4), cut], [20_000, "x999", "1000", true]);
  assert.equal(log.printedUpTo(5), { earlier: "", latest: "", cut: true });
});

test.run();
