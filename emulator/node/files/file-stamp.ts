import type { Stats } from "node:fs";

/** A file system dates by a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;
/** Some, such as a real card's, keep only even seconds. */
const COARSE_CLOCK_SLACK_MS = 2000;

/** Changes whenever the file does. One written just now has none, since it could change again and keep its date. */
export function settledStamp({ dev, ino, size, mtimeMs, ctimeMs }: Stats): string | undefined {
  const slackMs = mtimeMs % 1000 === 0 && ctimeMs % 10 === 0 ? COARSE_CLOCK_SLACK_MS : CLOCK_SLACK_MS;
  const isSettled = [mtimeMs, ctimeMs].every((ms) => Math.abs(Date.now() - ms) > slackMs);
  return isSettled ? `${dev} ${ino} ${size} ${mtimeMs} ${ctimeMs}` : undefined;
}
