/** The position of the highest 1 in a mask that has one. */
export function highestBit(mask: number): number {
  return 31 - Math.clz32(mask);
}

export function lowestBit(mask: number): number {
  return highestBit(mask & -mask);
}
