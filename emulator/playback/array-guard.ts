/** At eight bytes an element, 256 MiB. */
const MAX_ARRAY_LENGTH = 2 ** 25;

/**
 * For a thread that runs games and nothing else. The engine cannot be stopped inside `fill` or `Array.from`, and a
 * length such as a billion would take the whole process down, so there it is refused beforehand.
 */
export function refuseHugeArrays(): void {
  const { from } = Array;
  const { fill } = Array.prototype;
  Array.from = function (this: unknown, ...args: [ArrayLike<unknown>]): unknown[] {
    checkLength(args[0]?.length);
    return from.apply(this, args as never);
  };
  Array.prototype.fill = function (this: unknown[], ...args: [unknown]): unknown[] {
    checkLength(this.length);
    return fill.apply(this, args);
  };
}

function checkLength(length: number): void {
  if (length > MAX_ARRAY_LENGTH) throw new RangeError(`An array of ${length} elements would run out of memory.`);
}
