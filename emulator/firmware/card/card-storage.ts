import { type CardFiles, type CardFollower, type CardOverlay, MAX_CARD_MIB } from "../../board/card.ts";
import { sameValues } from "../../board/same-values.ts";
import { clusterOfSector, SECTOR_BYTES } from "./fat-layout.ts";
import { FatReader, type ListedFile } from "./fat-reader.ts";
import { FatVolume } from "./fat-volume.ts";
import { SaveTracker } from "./save-tracker.ts";

/** The sectors that the game has written. They are replaced, never changed, so copies of the map can share them. */
export type StorageState = Map<number, Uint8Array>;

const MAX_WRITTEN_SECTORS = (MAX_CARD_MIB * 2 ** 20) / SECTOR_BYTES;

/** No card changes its volume, so those with the same files have one between them. */
const volumes = new WeakMap<CardFiles, FatVolume>();

/** The card's memory: the sectors that the game has written, over a volume that it cannot change. */
export class CardStorage {
  /** Grows whenever `readChanges` may give a new answer, so it is not part of the state. */
  revision = 0;
  private written: StorageState = new Map();
  private readonly volume: FatVolume;
  private tracker: SaveTracker | undefined;

  constructor(files: CardFiles) {
    this.volume = volumes.get(files) ?? new FatVolume(files);
    volumes.set(files, this.volume);
  }

  /** Do not change the result. */
  readSector(sector: number): Uint8Array {
    return this.written.get(sector) ?? this.volume.readSector(sector);
  }

  /** Returns false once the game has written more than the limit. */
  writeSector(sector: number, bytes: Uint8Array): boolean {
    if (this.written.size >= MAX_WRITTEN_SECTORS) return false;
    const old = this.readSector(sector);
    const store = (): void => {
      if (sameValues(old, bytes)) return;
      this.written.set(sector, bytes.slice());
      this.revision++;
    };
    if (this.tracker) this.tracker.write(sector, old, bytes, store);
    else store();
    return true;
  }

  /** Takes the place of any earlier follower. */
  follow(): CardFollower {
    this.tracker = new SaveTracker(this);
    return this.tracker;
  }

  endFrame(elapsedMs: number, turnIsOver: boolean): void {
    this.tracker?.endFrame(elapsedMs, turnIsOver);
  }

  /** The files and folders as the game sees them now. */
  list(): FatReader {
    return new FatReader((sector) => this.readSector(sector));
  }

  /** The card as it lies, as a power cut would leave it. */
  readChanges(): CardOverlay {
    if (this.written.size === 0) return new Map();
    const now = this.list();
    const changes = [...this.listChanges(now)];
    return new Map(changes.map(([key, file]) => [file.path, now.entries.has(key) ? now.read(file) : null]));
  }

  /** By folded path: the files and folders that are gone, the files that are written, and newly empty folders. */
  listChanges(now: FatReader): ReadonlyMap<string, ListedFile> {
    const { entries } = this.volume;
    const clustersWritten = new Set([...this.written.keys()].map(clusterOfSector));
    const isChanged = ([key, { size, clusters, isEmptyFolder }]: [string, ListedFile]): boolean => {
      const original = entries.get(key);
      if (isEmptyFolder !== undefined) return isEmptyFolder && original?.children.size !== 0;
      if (original?.size !== size) return true;
      return clusters.some(
        (cluster, index) => cluster !== original.firstCluster + index || clustersWritten.has(cluster),
      );
    };
    const gone = now.damaged ? [] : [...entries].filter(([key]) => !now.entries.has(key));
    return new Map([
      ...gone.map(([key, { path, size }]): [string, ListedFile] => [key, { path, size, clusters: [] }]),
      ...[...now.entries].filter(isChanged),
    ]);
  }

  save(): StorageState {
    return new Map(this.written);
  }

  restore(state: StorageState): void {
    this.written = new Map(state);
    this.revision++;
    this.tracker?.forget();
  }
}
