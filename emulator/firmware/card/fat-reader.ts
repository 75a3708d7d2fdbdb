import { foldPath, isCardName, isCardPath, MAX_CARD_FILES, MAX_CARD_MIB } from "../../board/card.ts";
import { decodeDirectory } from "./fat-directory.ts";
import {
  CLUSTER_LIMIT,
  CLUSTER_SECTORS,
  clustersFor,
  DATA_START,
  END_OF_CHAIN,
  FAT_START,
  FIRST_CLUSTER,
  firstSectorOf,
  LINKS_PER_SECTOR,
  ROOT_START,
  SECTOR_BYTES,
  viewOf,
} from "./fat-layout.ts";

export type SectorSource = (sector: number) => Uint8Array;

/** A file, or a folder, whose path ends with a slash and whose size is 0. */
export interface ListedFile {
  path: string;
  size: number;
  clusters: number[];
  /** Absent for a file. */
  isEmptyFolder?: boolean;
}

/** What a cluster is part of. */
export interface ClusterOwner {
  /** The folded path. */
  key: string;
  file: ListedFile;
  /** The cluster's place in the chain. */
  index: number;
}

/** Room for what the user brings, and as much again for what the game writes. */
const MAX_ENTRIES = 4 * MAX_CARD_FILES;
const MAX_BYTES = 2 * MAX_CARD_MIB * 2 ** 20;

/** What a card's sectors hold at one moment. A game may have written anything there, so nothing is trusted. */
export class FatReader {
  /** By folded path. Those in the root come first, in their order on the card. */
  readonly entries = new Map<string, ListedFile>();
  readonly owners = new Map<number, ClusterOwner>();
  /** Something was left out: a bad name, a broken or shared chain, an absurd size. */
  damaged = false;
  private readonly seenPaths = new Set<string>();
  private readonly seenClusters = new Set<number>();
  private readonly fat: DataView[] = [];
  private bytesLeft = MAX_BYTES;

  constructor(private readonly readSector: SectorSource) {
    const root: ListedFile = { path: "", size: 0, clusters: [] };
    const folders = [{ folder: root, sectors: this.sectorRun(ROOT_START, DATA_START - ROOT_START) }];
    for (const { folder, sectors } of folders) {
      for (const { name, isFolder, firstCluster, size } of decodeDirectory(sectors)) {
        const path = folder.path + name;
        const clusters = isCardName(name) && this.claimPath(path) && this.claimChain(firstCluster);
        folder.isEmptyFolder = false;
        if (clusters && isFolder) {
          const inner = this.add({ path: `${path}/`, size: 0, clusters, isEmptyFolder: true });
          folders.push({ folder: inner, sectors: this.sectorsOf(clusters) });
        } else if (clusters && clusters.length >= clustersFor(size) && size <= this.bytesLeft) {
          this.bytesLeft -= size;
          this.add({ path, size, clusters });
        } else {
          this.damaged = true;
        }
      }
    }
  }

  read({ size, clusters }: Pick<ListedFile, "size" | "clusters">): Uint8Array {
    const bytes = new Uint8Array(size);
    let offset = 0;
    for (const sector of this.sectorsOf(clusters)) {
      if (offset >= size) break;
      bytes.set(sector.subarray(0, size - offset), offset);
      offset += SECTOR_BYTES;
    }
    return bytes;
  }

  private add(file: ListedFile): ListedFile {
    const key = foldPath(file.path);
    this.entries.set(key, file);
    for (const [index, cluster] of file.clusters.entries()) this.owners.set(cluster, { key, file, index });
    return file;
  }

  private claimPath(path: string): boolean {
    const key = foldPath(path);
    if (!isCardPath(path) || this.seenPaths.size >= MAX_ENTRIES || this.seenPaths.has(key)) return false;
    this.seenPaths.add(key);
    return true;
  }

  /** No cluster is followed twice, which ends every loop, among folders too. */
  private claimChain(firstCluster: number): number[] | undefined {
    const clusters: number[] = [];
    if (firstCluster === 0) return clusters;
    for (let cluster = firstCluster; cluster < END_OF_CHAIN; cluster = this.linkFrom(cluster)) {
      if (cluster < FIRST_CLUSTER || cluster >= CLUSTER_LIMIT || this.seenClusters.has(cluster)) return undefined;
      this.seenClusters.add(cluster);
      clusters.push(cluster);
    }
    return clusters;
  }

  private linkFrom(cluster: number): number {
    const index = Math.floor(cluster / LINKS_PER_SECTOR);
    this.fat[index] ??= viewOf(this.readSector(FAT_START + index));
    return this.fat[index].getUint16((cluster % LINKS_PER_SECTOR) * 2, true);
  }

  private *sectorsOf(clusters: readonly number[]): Generator<Uint8Array> {
    for (const cluster of clusters) yield* this.sectorRun(firstSectorOf(cluster), CLUSTER_SECTORS);
  }

  private *sectorRun(first: number, count: number): Generator<Uint8Array> {
    for (let sector = first; sector < first + count; sector++) yield this.readSector(sector);
  }
}

/** The path of the folder that holds a file or folder: "" for the root. */
export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}
