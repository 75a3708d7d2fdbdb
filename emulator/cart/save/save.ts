import { InputError, messageOf } from "../../board/errors.ts";
import type { CartBoard } from "../cart-board.ts";
import { decodeSave, encodeSave, SAVETYPE_BLOB, SAVETYPE_INT, type SaveBlocks } from "./save-file.ts";

const DEFAULT_BLOCK_COUNT = 64;
const MAX_BLOCK_COUNT = 0xffff;
const DEFAULT_BLOB_BYTES = 32;
/** A blob passes through the console's RAM. */
const MAX_BLOB_BYTES = 32_768;

type SaveType = typeof SAVETYPE_INT | typeof SAVETYPE_BLOB;

/** What a block holds until it is set, in the order of the library's struct. A blob with no contents gives its size. */
export type SaveDefault = readonly [
  index: number,
  type: SaveType,
  value: number | string | ArrayBufferView,
  blobBytes?: number,
];

/** `gb.save` and `gb.settings`: numbered blocks, each a 32-bit integer or a blob of a fixed size. */
export class Save {
  private count = DEFAULT_BLOCK_COUNT;
  private defaults: SaveBlocks = new Map();
  private stored: SaveBlocks | undefined;

  constructor(
    private readonly board: CartBoard,
    private readonly path: string,
    private readonly owner: string,
  ) {}

  /** Sets the number of blocks (64 otherwise), their defaults and the sizes of blobs (32 bytes otherwise). */
  config(defaults: readonly SaveDefault[]): void;
  config(blockCount: number, defaults?: readonly SaveDefault[]): void;
  config(first: number | readonly SaveDefault[], second: readonly SaveDefault[] = []): void {
    const [count, defaults] = typeof first === "number" ? [first, second] : [DEFAULT_BLOCK_COUNT, first];
    if (!(count <= MAX_BLOCK_COUNT)) throw new RangeError(`A save has at most ${MAX_BLOCK_COUNT} blocks.`);
    this.count = Math.max(Math.floor(count), defaults.length);
    this.defaults = new Map(defaults.map((entry) => [entry[0], defaultValue(entry)]));
  }

  /** An integer block: 0 if it has neither a value nor a default. */
  get(index: number): number;
  /** Copies a blob into `buffer`, and says whether it had been saved. */
  get(index: number, buffer: ArrayBufferView, bytes?: number): boolean;
  get(index: number, buffer?: ArrayBufferView, bytes?: number): number | boolean {
    if (!buffer) return this.find(index, SAVETYPE_INT) ?? 0;
    const blob = this.find(index, SAVETYPE_BLOB);
    const target = bytesOf(buffer).subarray(0, bytes);
    const saved = this.blocks.has(index);
    if (!saved) target.fill(0);
    if (blob) target.set(blob.subarray(0, target.length));
    return saved;
  }

  /** A blob as text, up to its first zero byte. */
  getString(index: number): string {
    return new TextDecoder().decode(this.find(index, SAVETYPE_BLOB)).split("\0", 1)[0];
  }

  /** A number is stored as an integer; text and typed arrays as a blob. */
  set(index: number, value: number | boolean | string | ArrayBufferView, bytes?: number): boolean {
    if (typeof value === "number" || typeof value === "boolean") {
      this.find(index, SAVETYPE_INT);
      const integer = Number(value) | 0;
      if (this.blocks.get(index) !== integer) this.store(index, integer);
    } else {
      this.setBlob(index, bytesOf(value).subarray(0, bytes));
    }
    return true;
  }

  del(index: number): void {
    this.checkIndex(index);
    if (this.blocks.delete(index)) this.commit();
  }

  private get blocks(): SaveBlocks {
    this.stored ??= this.open();
    return this.stored;
  }

  private open(): SaveBlocks {
    const { card } = this.board;
    const file = card.read(this.path);
    try {
      return file ? decodeSave(this.owner, file) : new Map();
    } catch (error) {
      throw new InputError(
        `Cannot use ${card.resolve(this.path)} on the card: ${messageOf(error)}. ` +
          "It has not been changed; move it away to start afresh.",
      );
    }
  }

  /** A block's value or else its default, after checking its index and type. */
  private find(index: number, type: typeof SAVETYPE_INT): number | undefined;
  private find(index: number, type: typeof SAVETYPE_BLOB): Uint8Array | undefined;
  private find(index: number, type: SaveType): number | Uint8Array | undefined {
    this.checkIndex(index);
    const value = this.blocks.get(index) ?? this.defaults.get(index);
    const isInt = typeof value === "number";
    if (value !== undefined && isInt !== (type === SAVETYPE_INT)) {
      const holds = isInt ? "an integer, not a blob" : "a blob, not an integer";
      throw new TypeError(`Block ${index} of ${this.path} holds ${holds}. Use another block, or del(${index}) first.`);
    }
    return value;
  }

  private checkIndex(index: number): void {
    if (Number.isInteger(index) && index >= 0 && index < this.count) return;
    throw new RangeError(`${this.path} has blocks 0 to ${this.count - 1}, not ${index}. config(count) gives more.`);
  }

  private setBlob(index: number, data: Uint8Array): void {
    this.find(index, SAVETYPE_BLOB);
    const declared = this.defaults.get(index);
    const size = typeof declared === "object" ? declared.length : DEFAULT_BLOB_BYTES;
    if (data.length > size) {
      this.board.warn(
        `blob ${this.path} ${index}`,
        `${data.length} bytes were cut to the ${size} of save block ${index}, as on the console. ` +
          `Make room with config([[${index}, SAVETYPE_BLOB, ${data.length}]]).`,
      );
    }
    const old = this.blocks.get(index);
    const blob = new Uint8Array(size);
    // As on the console, shorter data leaves the rest of the blob as it was.
    if (typeof old === "object" && old.length === size) blob.set(old);
    blob.set(data.subarray(0, size));
    this.store(index, blob);
  }

  private store(index: number, value: number | Uint8Array): void {
    this.blocks.set(index, value);
    this.commit();
  }

  private commit(): void {
    this.board.card.write(this.path, () => encodeSave(this.owner, this.blocks, this.count));
  }
}

function defaultValue([index, type, value, blobBytes]: SaveDefault): number | Uint8Array {
  if (type === SAVETYPE_INT) return Number(value) | 0;
  const contents = typeof value === "number" ? undefined : bytesOf(value);
  const size = blobBytes || (contents ? Math.max(contents.length, DEFAULT_BLOB_BYTES) : Number(value));
  if (!(size >= 0 && size <= MAX_BLOB_BYTES)) {
    throw new RangeError(`Save block ${index} can have up to ${MAX_BLOB_BYTES} bytes, not ${size}.`);
  }
  const blob = new Uint8Array(size);
  if (contents) blob.set(contents.subarray(0, size));
  return blob;
}

/** Text ends with a zero byte, as in C. A typed array's bytes are shared, not copied. */
function bytesOf(value: string | ArrayBufferView): Uint8Array {
  if (typeof value === "string") return new TextEncoder().encode(`${value}\0`);
  if (!ArrayBuffer.isView(value)) throw new TypeError("A save holds whole numbers, strings and typed arrays.");
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}
