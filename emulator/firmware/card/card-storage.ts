import { type CardFiles, type CardOverlay, foldPath, MAX_CARD_MIB, mergeOverlays } from "../../board/card.ts";
import { clusterOfSector, SECTOR_BYTES } from "./fat-layout.ts";
import { FatReader, type ListedFile } from "./fat-reader.ts";
import { FatVolume } from "./fat-volume.ts";

/** Sectors are replaced, never changed, so copies of this state can share them. */
export interface StorageState {
  /** Written before the game last came to rest. */
  settled: Map<number, Uint8Array>;
  /** Written since, and perhaps only half of a change. */
  recent: Map<number, Uint8Array>;
  writtenThisFrame: boolean;
  lastSector: number;
}

const MAX_WRITTEN_SECTORS = (MAX_CARD_MIB * 2 ** 20) / SECTOR_BYTES;

/** The card's memory: the sectors that the game has written, over a volume that it cannot change. */
export class CardStorage {
  state: StorageState = { settled: new Map(), recent: new Map(), writtenThisFrame: false, lastSector: 0 };
  /** Grows whenever `readChanges` may give a new answer, so it is not part of the state. */
  revision = 0;
  private volume: FatVolume;

  constructor(files: CardFiles) {
    this.volume = new FatVolume(files);
  }

  /** Replaces the files that lie under what has been written. */
  format(files: CardFiles): void {
    this.volume = new FatVolume(files);
  }

  /** Do not change the result. */
  readSector(sector: number): Uint8Array {
    return this.state.recent.get(sector) ?? this.readSettledSector(sector);
  }

  /** Returns false once the game has written more than the limit. */
  writeSector(sector: number, bytes: Uint8Array): boolean {
    const { state } = this;
    if (state.settled.size + state.recent.size >= MAX_WRITTEN_SECTORS) return false;
    state.writtenThisFrame = true;
    state.lastSector = sector;
    const old = this.readSector(sector);
    if (bytes.some((byte, index) => byte !== old[index])) {
      state.recent.set(sector, bytes.slice());
      this.revision++;
    }
    return true;
  }

  /** A game that reads its buttons, or leaves the card alone for a frame, has finished what it was writing. */
  endFrame(atButtonRead: boolean): void {
    const { state } = this;
    if (state.recent.size > 0 && (atButtonRead || !state.writtenThisFrame)) {
      for (const [sector, bytes] of state.recent) state.settled.set(sector, bytes);
      state.recent.clear();
      this.revision++;
    }
    state.writtenThisFrame = false;
  }

  /** The files and folders as the game sees them now. */
  list(): FatReader {
    return new FatReader((sector) => this.readSector(sector));
  }

  /** A file that the game is in the middle of writing keeps its earlier contents, or stays absent. */
  readChanges(): CardOverlay {
    const { settled, recent } = this.state;
    if (settled.size + recent.size === 0) return new Map();
    const before = new FatReader((sector) => this.readSettledSector(sector));
    const gone = [...this.volume.files].filter(([key]) => !before.damaged && !before.files.has(key));
    const deleted = new Map(gone.map(([, { path }]) => [path, null]));
    const written = this.readWrittenFiles(before, [...settled.keys()], () => true);
    if (recent.size === 0) return mergeOverlays(deleted, written);
    const isWhole = (file: ListedFile): boolean => !this.isHalfWritten(file);
    return mergeOverlays(deleted, written, this.readWrittenFiles(this.list(), [...recent.keys()], isWhole));
  }

  save(): StorageState {
    return copyState(this.state);
  }

  restore(state: StorageState): void {
    this.state = copyState(state);
    this.revision++;
  }

  private readSettledSector(sector: number): Uint8Array {
    return this.state.settled.get(sector) ?? this.volume.readSector(sector);
  }

  private readWrittenFiles(reader: FatReader, sectors: number[], isWanted: (file: ListedFile) => boolean): CardFiles {
    const written = new Set(sectors.map(clusterOfSector));
    const isUntouched = ({ path, size, clusters }: ListedFile): boolean => {
      const original = this.volume.files.get(foldPath(path));
      if (original?.size !== size) return false;
      return clusters.every((cluster, index) => cluster === original.firstCluster + index && !written.has(cluster));
    };
    const files = [...reader.files.values()].filter((file) => !isUntouched(file) && isWanted(file));
    return new Map(files.map((file) => [file.path, reader.read(file)]));
  }

  /**
   * A file that is being made or replaced is empty until it is closed. One that is being overwritten in place shows no such
   * sign, but is suspect if time ran out on the frame while the writes were inside it.
   */
  private isHalfWritten({ size, clusters }: ListedFile): boolean {
    const { writtenThisFrame, lastSector } = this.state;
    return size === 0 || (!writtenThisFrame && size > SECTOR_BYTES && clusters.includes(clusterOfSector(lastSector)));
  }
}

function copyState(state: StorageState): StorageState {
  return { ...state, settled: new Map(state.settled), recent: new Map(state.recent) };
}
