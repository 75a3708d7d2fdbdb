/**
 * Tells a host of each file that a game has changed, once the change is whole.
 *
 * A card sees only sectors, and a game may spread one rewrite over many frames. So every changed file is held back as
 * a `Rewrite` until one of these shows that it is over:
 *
 * - The game closed it: its folder was written after its last sector. That is not enough for a file that has shrunk,
 *   which may be a truncated one that is being filled again.
 * - It is one sector, or a save of the official library, and the game's turn has ended.
 * - It has been at rest for half a second.
 * - It never rests, and the game now starts on it again. What was there just before is then whole.
 */
import {
  type CardFollower,
  type CardWrite,
  type FilePatch,
  foldPath,
  isFolderPath,
  isSaveFile,
} from "../../board/card.ts";
import { sameValues } from "../../board/same-values.ts";
import {
  CLUSTER_BYTES,
  CLUSTER_SECTORS,
  clusterOfSector,
  DATA_START,
  firstSectorOf,
  ROOT_START,
  SECTOR_BYTES,
} from "./fat-layout.ts";
import { type ClusterOwner, type FatReader, type ListedFile, parentOf } from "./fat-reader.ts";

const REST_MS = 500;
const SETTINGS_TAG = "GBMS";
/** A larger file is told whole only once, and then by its changes. */
const MAX_WHOLE_BYTES = 256 * 1024;

/** What the tracker needs of the card. */
export interface TrackedCard {
  list(): FatReader;
  /** By folded path, what differs from the card that the game started with. */
  listChanges(now: FatReader): ReadonlyMap<string, ListedFile>;
}

interface Rewrite {
  path: string;
  ageMs: number;
  /** Undefined in a frame that has touched the file. */
  quietMs: number | undefined;
  /** The sector last written, counted from the start of the file. */
  lastIndex: number;
  isClosed: boolean;
  hasShrunk: boolean;
  /** It was written past the end that its folder gives, so it is still open. */
  isGrowing: boolean;
}

/** Which side of a file's listed end a write changes. */
interface SectorChange {
  overwrites: boolean;
  isPastEnd: boolean;
}

/** A file as the host last knew it. */
interface Known {
  file: ListedFile;
  writeCount: number;
  /** Whether the host has its contents, so that a patch will do. */
  wasTold: boolean;
}

export class SaveTracker implements CardFollower {
  private listing: FatReader | undefined;
  private isListingStale = false;
  /** By folded path, as are the known files. */
  private readonly rewrites = new Map<string, Rewrite>();
  private readonly known = new Map<string, Known>();
  /** For each cluster, the `writeCount` of its last change. */
  private readonly changedAt = new Map<number, number>();
  private writeCount = 0;
  /** Data has gone to clusters that no folder lists yet. */
  private hasOpenFile = false;
  private isSealed = false;
  private hostHasCard = false;
  private writes: CardWrite[] = [];

  constructor(private readonly card: TrackedCard) {}

  get isAtRest(): boolean {
    return this.rewrites.size === 0;
  }

  take(): CardWrite[] {
    return this.writes.splice(0);
  }

  seal(): void {
    this.isSealed = true;
  }

  assumeStartingCard(): void {
    this.hostHasCard = true;
  }

  /** The card has jumped to another moment. */
  forget(): void {
    this.listing = undefined;
    this.rewrites.clear();
    this.known.clear();
    this.writes = [];
  }

  /** Follows one write, which `store` carries out. */
  write(sector: number, old: Uint8Array, bytes: Uint8Array, store: () => void): void {
    const isChange = !sameValues(old, bytes);
    const cluster = clusterOfSector(sector);
    // The table is written in bursts, and nothing need be known of it until the next write of another kind.
    const listing = sector < ROOT_START && this.listing ? this.listing : this.list();
    const owner = sector < DATA_START ? undefined : listing.owners.get(cluster);
    const folder = sector >= ROOT_START && sector < DATA_START ? "" : owner?.key;
    const isFolder = folder === "" || (folder !== undefined && isFolderPath(folder));
    if (owner && !isFolder) {
      const index = owner.index * CLUSTER_SECTORS + sector - firstSectorOf(cluster);
      const used = Math.max(owner.file.size - index * SECTOR_BYTES, 0);
      this.beforeData(owner, index, {
        overwrites: !sameValues(old.subarray(0, used), bytes.subarray(0, used)),
        isPastEnd: !sameValues(old.subarray(used), bytes.subarray(used)),
      });
    } else if (!owner && sector >= DATA_START) this.hasOpenFile = true;
    store();
    if (isChange) this.changedAt.set(cluster, ++this.writeCount);
    if (isChange && (isFolder || sector < ROOT_START)) this.isListingStale = true;
    if (isFolder) this.afterFolder(folder);
  }

  /** `turnIsOver` is false for a frame that was ended by time, perhaps in the middle of a write. */
  endFrame(elapsedMs: number, turnIsOver: boolean): void {
    if (!this.listing) return;
    const { entries, damaged } = this.list();
    for (const [key, rewrite] of this.rewrites) {
      rewrite.ageMs += elapsedMs;
      rewrite.quietMs = rewrite.quietMs === undefined ? 0 : rewrite.quietMs + elapsedMs;
      const file = entries.get(key);
      // A damaged table hides files that are not gone.
      if (!file && damaged) continue;
      if (this.hasOpenFile && mayGoOnUnlisted(rewrite, file)) continue;
      const isOver = rewrite.quietMs >= REST_MS || (turnIsOver && file && this.isWrittenInOneTurn(rewrite, file));
      if (isOver) this.tell(key, file);
    }
  }

  private isWrittenInOneTurn({ isGrowing, hasShrunk }: Rewrite, file: ListedFile): boolean {
    return file.size > 0 && !isGrowing && ((file.size < SECTOR_BYTES && !hasShrunk) || this.isLibrarySave(file));
  }

  /** A game with a format of its own may call its file a .SAV too. The library's starts as its folder's name does. */
  private isLibrarySave({ path, clusters }: ListedFile): boolean {
    if (!isSaveFile(path)) return false;
    const tag = new TextDecoder().decode(this.read({ size: SETTINGS_TAG.length, clusters }));
    return tag === SETTINGS_TAG || foldPath(path).startsWith(foldPath(tag.replace(/\0+$/, "/")));
  }

  private beforeData({ key, file }: ClusterOwner, index: number, { overwrites, isPastEnd }: SectorChange): void {
    const earlier = this.rewrites.get(key);
    const goesBack = earlier && (index <= earlier.lastIndex || (earlier.isClosed && overwrites));
    if (goesBack && this.mayStartAgain(earlier)) this.tell(key, file);
    else if (this.isSealed) this.rewrites.delete(key);
    const rewrite = this.touch(key, file);
    if (rewrite) Object.assign(rewrite, { lastIndex: index, isClosed: false, isGrowing: isPastEnd });
  }

  private afterFolder(folder: string): void {
    this.hasOpenFile = false;
    const { entries } = this.list();
    for (const [key, rewrite] of this.rewrites) {
      const file = entries.get(key);
      if (!file?.size || parentOf(key) !== folder) continue;
      if (isAtEnd(rewrite, file)) Object.assign(rewrite, { isClosed: true, isGrowing: false });
      if (rewrite.isClosed && !rewrite.hasShrunk) this.tell(key, file);
    }
  }

  /** A rewrite that goes back to mend its header is not two rewrites, so a young one is left to come to rest. */
  private mayStartAgain({ ageMs }: Rewrite): boolean {
    return this.isSealed || ageMs >= REST_MS;
  }

  /** The card as it is now. Whatever has changed in its folders since the last look is noted. */
  private list(): FatReader {
    const before = this.listing;
    if (before && !this.isListingStale) return before;
    const now = this.card.list();
    this.listing = now;
    this.isListingStale = false;
    if (before) for (const key of new Set([...before.entries.keys(), ...now.entries.keys()])) this.compare(key, before);
    else this.begin(now);
    return now;
  }

  /** What changed before the tracker came is told with the first new write, so that the host's set is of one moment. */
  private begin(now: FatReader): void {
    const changes = this.card.listChanges(now);
    for (const [key, file] of now.entries) {
      if (!changes.has(key)) this.known.set(key, { file, writeCount: this.writeCount, wasTold: this.hostHasCard });
    }
    for (const [key, file] of changes) {
      if (!now.entries.has(key)) this.known.set(key, { file, writeCount: this.writeCount, wasTold: false });
      this.touch(key, file);
    }
  }

  private compare(key: string, before: FatReader): void {
    const [old, file] = [before.entries.get(key), this.listing?.entries.get(key)];
    if (old && file && isSameEntry(old, file)) return;
    const earlier = this.rewrites.get(key);
    const startsAgain = old && (file?.size ?? 0) < old.size && earlier?.isClosed && this.mayStartAgain(earlier);
    if (startsAgain) this.tell(key, old);
    const rewrite = this.touch(key, (file ?? old) as ListedFile);
    if (!rewrite || file?.size === old?.size) return;
    const size = file?.size ?? 0;
    if (size < (old?.size ?? 0)) rewrite.lastIndex = -1;
    rewrite.isClosed = size > 0;
    rewrite.isGrowing = false;
    rewrite.hasShrunk ||= size > 0 && size < (this.known.get(key)?.file.size ?? 0);
  }

  private touch(key: string, { path }: ListedFile): Rewrite | undefined {
    const fresh = { ageMs: 0, lastIndex: -1, isClosed: false, hasShrunk: false, isGrowing: false };
    const earlier = this.rewrites.get(key);
    if (!earlier && this.isSealed) return undefined;
    const rewrite = Object.assign(earlier ?? fresh, { path, quietMs: undefined });
    this.rewrites.set(key, rewrite);
    return rewrite;
  }

  private tell(key: string, file: ListedFile | undefined): void {
    const { path } = this.rewrites.get(key) as Rewrite;
    const known = this.known.get(key);
    this.rewrites.delete(key);
    if (!file) {
      // A folder that the host was never told of may have come to it with a file inside.
      if (this.known.delete(key) || isFolderPath(key)) this.writes.push([path, null]);
      return;
    }
    const isNew = (cluster: number): boolean => (this.changedAt.get(cluster) ?? 0) > (known?.writeCount ?? 0);
    if (known && isSameEntry(known.file, file) && !file.clusters.some(isNew)) return;
    this.known.set(key, { file, writeCount: this.writeCount, wasTold: true });
    // A folder with anything in it comes and goes with its files.
    if (file.isEmptyFolder === false) return;
    const isPatch = known?.wasTold && Math.min(file.size, known.file.size) > MAX_WHOLE_BYTES;
    this.writes.push([path, isPatch ? this.readPatch(file, known.file, isNew) : this.read(file)]);
  }

  private readPatch({ size, clusters }: ListedFile, old: ListedFile, isNew: (cluster: number) => boolean): FilePatch {
    const parts = new Map<number, Uint8Array>();
    for (const [index, cluster] of clusters.entries()) {
      const start = index * CLUSTER_BYTES;
      const end = Math.min(start + CLUSTER_BYTES, size);
      if (start < end && (end > old.size || cluster !== old.clusters[index] || isNew(cluster))) {
        parts.set(start, this.read({ size: end - start, clusters: [cluster] }));
      }
    }
    return { size, parts };
  }

  private read(file: Pick<ListedFile, "size" | "clusters">): Uint8Array {
    return (this.listing as FatReader).read(file);
  }
}

function isAtEnd({ lastIndex }: Rewrite, { size }: ListedFile): boolean {
  return (lastIndex + 1) * SECTOR_BYTES >= size;
}

/** Whether data in clusters that no folder lists could be this file's: it has none, or has just filled its last. */
function mayGoOnUnlisted({ isClosed, lastIndex }: Rewrite, file: ListedFile | undefined): boolean {
  return !file?.size || (!isClosed && lastIndex + 1 === file.clusters.length * CLUSTER_SECTORS);
}

function isSameEntry(one: ListedFile, other: ListedFile): boolean {
  return (
    one.size === other.size && one.isEmptyFolder === other.isEmptyFolder && sameValues(one.clusters, other.clusters)
  );
}
