const REMEMBERED = 4;

/** Parts of a byte array, to copy from. Making a view costs more than copying a row, and the same few come again. */
export class ByteViews {
  private readonly views: Uint8Array[] = [];
  private readonly starts: number[] = [];
  private whole: Uint8Array | undefined = undefined;
  private oldest = 0;

  of(bytes: Uint8Array, start: number, length: number): Uint8Array {
    const { views, starts } = this;
    if (bytes !== this.whole) {
      this.whole = bytes;
      views.length = starts.length = this.oldest = 0;
    }
    for (let i = 0; i < views.length; i++) if (starts[i] === start && views[i].length === length) return views[i];
    const view = bytes.subarray(start, start + length);
    views[this.oldest] = view;
    starts[this.oldest] = start;
    this.oldest = (this.oldest + 1) % REMEMBERED;
    return view;
  }
}
