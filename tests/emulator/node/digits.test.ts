import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { digitReader, toDigits } from "../../../emulator/node/publishing/digits.ts";

test("a page reads back any bytes from their digits, which are ASCII that HTML leaves alone", () => {
  const bytes = fc.oneof(fc.uint8Array({ maxLength: 300, size: "max" }), fc.uint8Array({ max: 0 }));
  const property = fc.property(bytes, (given) => {
    const digits = toDigits(given);
    assert.not.match(digits, /[\0\n\r<\x80-\uffff]/);
    assert.ok(digits.length <= given.length * 1.153 + 4);
    const read = new Function("packed", `${digitReader(given.length)} return bytes;`);
    assert.equal(read(digits), given);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.run();
