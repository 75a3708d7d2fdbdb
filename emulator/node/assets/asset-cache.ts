import { statSync } from "node:fs";
import { settledStamp } from "../files/file-stamp.ts";

const MAX_KEPT_BYTES = 128 << 20;

/** The files that an asset is read from, each as it was just before it was read. */
export class StampedSources extends Set<string> {
  private readonly stamps = new Map<string, string | undefined>();

  override add(path: string): this {
    if (!this.has(path)) this.stamps.set(path, stampAt(path));
    return super.add(path);
  }

  get areUnchanged(): boolean {
    return [...this.stamps].every(([path, stamp]) => stamp !== undefined && stamp === stampAt(path));
  }
}

/** Decoded assets, for as long as their files stay the same: a process may bundle one cart many times. */
export class AssetCache<Decoded> {
  /** The least recently used comes first. */
  private readonly kept = new Map<string, { decoded: Decoded; sources: StampedSources; bytes: number }>();
  private keptBytes = 0;

  find(key: string): { decoded: Decoded; sources: StampedSources } | undefined {
    const entry = this.kept.get(key);
    if (!entry?.sources.areUnchanged) return undefined;
    this.keep(key, entry.decoded, entry.sources, entry.bytes);
    return entry;
  }

  keep(key: string, decoded: Decoded, sources: StampedSources, bytes: number): void {
    this.drop(key);
    this.kept.set(key, { decoded, sources, bytes });
    this.keptBytes += bytes;
    for (const oldest of this.kept.keys()) {
      if (this.keptBytes <= MAX_KEPT_BYTES) break;
      this.drop(oldest);
    }
  }

  private drop(key: string): void {
    this.keptBytes -= this.kept.get(key)?.bytes ?? 0;
    this.kept.delete(key);
  }
}

function stampAt(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? settledStamp(stats) : "absent";
  } catch {
    return undefined;
  }
}
