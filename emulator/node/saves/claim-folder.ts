import { accessSync, constants, existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath, isInside } from "../files/paths.ts";

const LOCK = ".gbmeta-lock";
/** A run renews its lock each second, so one this old was left by a kill. */
const STALE_MS = 3000;
const RETRY_MS = 100;

/**
 * Makes a save folder this run's own, and returns the way to give it up. `sources` are the folders that the card is
 * read from, which a game must not be able to change.
 */
export async function claimFolder(
  saveDir: string,
  sources: readonly string[],
  onLost: (error: InputError) => void,
): Promise<() => Promise<void>> {
  for (const source of sources) checkApart(saveDir, source);
  const inUse = (): InputError =>
    new InputError(
      `Another run is using --save-dir ${displayPath(saveDir)}. Wait for it, or give each its own folder.`,
    );
  const { lock } = (await import("proper-lockfile")).default;
  try {
    // Now, rather than after the run whose saves would be lost.
    mkdirSync(saveDir, { recursive: true });
    accessSync(saveDir, constants.W_OK);
    const release = await lock(saveDir, {
      lockfilePath: join(saveDir, LOCK),
      stale: STALE_MS,
      update: 1000,
      // Long enough for a dead run's lock to go stale. It may be dated up to a second ahead.
      retries: { retries: (STALE_MS + 1500) / RETRY_MS, factor: 1, minTimeout: RETRY_MS },
      onCompromised: () => onLost(inUse()),
    });
    // A lock that was lost cannot be released, and has been reported.
    return () => release().catch(() => {});
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "ELOCKED" ? inUse() : fileError("keep saves in", saveDir, error);
  }
}

function checkApart(saveDir: string, source: string): void {
  const [saves, original] = [saveDir, source].map(realPath);
  if (!isInside(saves, original) && !isInside(original, saves)) return;
  throw new InputError(
    `--save-dir ${displayPath(saveDir)} overlaps ${displayPath(source)}, which a game must not change. ` +
      "Keep the saves in a folder of their own, outside it.",
  );
}

/** With links resolved as far as the path exists. */
function realPath(path: string): string {
  const full = resolve(path);
  if (existsSync(full)) return realpathSync.native(full);
  return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
}
