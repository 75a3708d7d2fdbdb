export interface Moment<Item> {
  frame: number;
  item: Item;
}

/** Keeps an item for every `stride`th frame. When full it doubles the stride, so it spans any length of play evenly. */
export class SparseHistory<Item> {
  private readonly items = new Map<number, Item>();

  constructor(
    private readonly capacity: number,
    private stride: number,
  ) {}

  /** Calls `make` only if this frame is one to keep. */
  offer(frame: number, make: () => Item): void {
    if (frame % this.stride === 0 && !this.items.has(frame)) this.keep({ frame, item: make() });
  }

  keep({ frame, item }: Moment<Item>): void {
    this.items.set(frame, item);
    if (this.items.size <= this.capacity) return;
    this.stride *= 2;
    this.drop((kept) => kept % this.stride !== 0);
  }

  /** The last item at or before `frame`. */
  latest(frame: number): Moment<Item> | undefined {
    let best: Moment<Item> | undefined;
    for (const [kept, item] of this.items) {
      if (kept <= frame && kept > (best?.frame ?? -1)) best = { frame: kept, item };
    }
    return best;
  }

  dropAfter(frame: number): void {
    this.drop((kept) => kept > frame);
  }

  private drop(unwanted: (frame: number) => boolean): void {
    for (const frame of this.items.keys()) if (unwanted(frame)) this.items.delete(frame);
  }
}
