/** How many of `items`, which are sorted by key, have a key of at most `key`. */
export function countAtOrBefore<Item>(items: readonly Item[], key: number, keyOf: (item: Item) => number): number {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]) <= key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The last of those. */
export function lastAtOrBefore<Item>(
  items: readonly Item[],
  key: number,
  keyOf: (item: Item) => number,
): Item | undefined {
  return items[countAtOrBefore(items, key, keyOf) - 1];
}

/** Addresses from `start` up to, but without, `end`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** The one of `ranges`, which are sorted and apart, that holds `address`. */
export function rangeAt<Item extends Range>(ranges: readonly Item[], address: number): Item | undefined {
  const range = lastAtOrBefore(ranges, address, ({ start }) => start);
  return range && address < range.end ? range : undefined;
}
