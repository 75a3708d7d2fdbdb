/** Every so many pixels are compared. It shares no factor with the width, so every column has its turn. */
const STRIDE = 7;

/**
 * Picks up to `count` of the candidates: each time, the one that is least like any picked or `shown` so far. Those that
 * differ from one of them in no more than `minShare` of their pixels are left out.
 */
export function pickDistinct<Shot extends { screen: Uint16Array }>(
  candidates: readonly Shot[],
  shown: readonly Uint16Array[],
  count: number,
  minShare: number = 0,
): Shot[] {
  const distances = candidates.map(({ screen }) => Math.min(1, ...shown.map((other) => differingShare(screen, other))));
  const picked: Shot[] = [];
  while (picked.length < count) {
    const farthest = Math.max(...distances);
    if (farthest <= minShare) break;
    const shot = candidates[distances.indexOf(farthest)];
    picked.push(shot);
    for (const [index, { screen }] of candidates.entries()) {
      distances[index] = Math.min(distances[index], differingShare(screen, shot.screen));
    }
  }
  return picked;
}

function differingShare(one: Uint16Array, other: Uint16Array): number {
  let count = 0;
  for (let index = 0; index < one.length; index += STRIDE) if (one[index] !== other[index]) count++;
  return count / Math.ceil(one.length / STRIDE);
}
