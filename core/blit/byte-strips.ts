// Rectangles of bytes are worked in upright strips, from the top and the bottom at once, which keeps the inner loops
// long. The last strip overlaps the one before, which spares it a narrower loop.
// `| 0` saves the engine an overflow check, which is a good part of the time in loops this small.

/** Eight bytes of a pattern, which JavaScript can only store at once as a double. */
const patternWords = new Int32Array(2);
const patternDouble = new Float64Array(patternWords.buffer);

/** Fills `rows` runs of `width` bytes, `stride` apart, with a 16-bit pattern. */
export function fillStrips(
  view: DataView,
  start: number,
  width: number,
  rows: number,
  stride: number,
  pattern: number,
): void {
  const lastRow = Math.imul(rows - 1, stride);
  const four = Math.imul(pattern, 0x10001);
  // An engine may change the bits of a NaN.
  if (width >= 16 && (pattern & 0x7ff0) !== 0x7ff0) {
    patternWords[0] = patternWords[1] = four;
    const eight = patternDouble[0];
    for (let done = 0; done < width; done += 16) {
      let upper = (start + Math.min(done, width - 16)) | 0;
      for (
        let lower = (upper + lastRow) | 0;
        upper <= lower;
        upper = (upper + stride) | 0, lower = (lower - stride) | 0
      ) {
        view.setFloat64(upper, eight, true);
        view.setFloat64((upper + 8) | 0, eight, true);
        view.setFloat64(lower, eight, true);
        view.setFloat64((lower + 8) | 0, eight, true);
      }
    }
    return;
  }
  const step = width >= 4 ? 4 : width >= 2 ? 2 : 1;
  for (let done = 0; done < width; done += step) {
    const first = (start + Math.min(done, width - step)) | 0;
    for (let at = first, last = first + lastRow; at <= last; at = (at + stride) | 0) {
      if (step === 4) view.setInt32(at, four, true);
      else if (step === 2) view.setInt16(at, four, true);
      else view.setInt8(at, four);
    }
  }
}

/** Copies `rows` runs of `width` bytes, which is 8 or more. */
export function copyStrips(
  output: DataView,
  to: number,
  outputStride: number,
  input: DataView,
  from: number,
  inputStride: number,
  width: number,
  rows: number,
): void {
  for (let done = 0; done < width; done += 8) {
    let read = (from + Math.min(done, width - 8)) | 0;
    let write = (to + Math.min(done, width - 8)) | 0;
    let readLow = (read + Math.imul(rows - 1, inputStride)) | 0;
    let writeLow = (write + Math.imul(rows - 1, outputStride)) | 0;
    while (write <= writeLow) {
      output.setInt32(write, input.getInt32(read, true), true);
      output.setInt32((write + 4) | 0, input.getInt32((read + 4) | 0, true), true);
      output.setInt32(writeLow, input.getInt32(readLow, true), true);
      output.setInt32((writeLow + 4) | 0, input.getInt32((readLow + 4) | 0, true), true);
      read = (read + inputStride) | 0;
      write = (write + outputStride) | 0;
      readLow = (readLow - inputStride) | 0;
      writeLow = (writeLow - outputStride) | 0;
    }
  }
}
