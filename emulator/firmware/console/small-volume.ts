import type { CardFiles } from "../../board/card.ts";
import { type DirectoryEntry, encodeDirectory, slotsForFolder } from "../card/fat-directory.ts";
import { ENTRY_BYTES, FIRST_CLUSTER, SECTOR_BYTES, viewOf } from "../card/fat-layout.ts";

const END_OF_CHAIN = 0xfff;
/** A volume with this many clusters is no longer FAT12. */
const FAT16_CLUSTERS = 4085;

/** The sectors that put files on a volume, from `firstSector` of it on: its FATs, its root and its first clusters. */
export interface VolumeContents {
  firstSector: number;
  bytes: Uint8Array;
}

/** Lays files out on the FAT12 volume that this boot sector describes. Gives nothing unless they all fit. */
export function fillSmallVolume(bootSector: Uint8Array, files: CardFiles): VolumeContents | undefined {
  const boot = viewOf(bootSector);
  const clusterBytes = boot.getUint8(13) * SECTOR_BYTES; // BPB_SecPerClus
  const firstSector = boot.getUint16(14, true); // BPB_RsvdSecCnt
  const fatBytes = boot.getUint16(22, true) * SECTOR_BYTES; // BPB_FATSz16
  const rootStart = boot.getUint8(16) * fatBytes; // BPB_NumFATs
  const dataStart = rootStart + boot.getUint16(17, true) * ENTRY_BYTES; // BPB_RootEntCnt
  const volumeBytes = (boot.getUint16(19, true) - firstSector) * SECTOR_BYTES; // BPB_TotSec16
  const capacity = Math.floor((volumeBytes - dataStart) / clusterBytes);
  if (!(capacity > 0 && capacity < FAT16_CLUSTERS && capacity + FIRST_CLUSTER <= fatBytes / 1.5)) return undefined;

  const area = new DataArea(clusterBytes);
  const root = encodeDirectory(area.addFolder(files, 0), []);
  if (root.length > dataStart - rootStart || area.clusters > capacity) return undefined;
  const bytes = new Uint8Array(dataStart + area.clusters * clusterBytes);
  const fat = packLinks([0xf00 | boot.getUint8(21), END_OF_CHAIN, ...area.links]); // BPB_Media
  for (let start = 0; start < rootStart; start += fatBytes) bytes.set(fat, start);
  bytes.set(root, rootStart);
  for (const [cluster, contents] of area.runs)
    bytes.set(contents, dataStart + (cluster - FIRST_CLUSTER) * clusterBytes);
  return { firstSector, bytes };
}

/** Hands out runs of clusters, one after another. */
class DataArea {
  readonly links: number[] = [];
  /** By first cluster. */
  readonly runs = new Map<number, Uint8Array>();

  constructor(private readonly clusterBytes: number) {}

  get clusters(): number {
    return this.links.length;
  }

  /** Stores what is in the folder at `cluster`, and gives its entries. */
  addFolder(files: CardFiles, cluster: number): DirectoryEntry[] {
    return namesIn(files).map((name) => {
      const file = files.get(name);
      if (file) {
        const firstCluster = this.reserve(file.length);
        if (file.length > 0) this.runs.set(firstCluster, file);
        return { name, isFolder: false, firstCluster, size: file.length };
      }
      const inside = filesUnder(files, `${name}/`);
      const firstCluster = this.reserve(slotsForFolder(namesIn(inside)) * ENTRY_BYTES);
      this.runs.set(firstCluster, encodeDirectory(this.addFolder(inside, firstCluster), [firstCluster, cluster]));
      return { name, isFolder: true, firstCluster, size: 0 };
    });
  }

  private reserve(bytes: number): number {
    const first = FIRST_CLUSTER + this.clusters;
    const end = first + Math.ceil(bytes / this.clusterBytes);
    for (let next = first + 1; next <= end; next++) this.links.push(next < end ? next : END_OF_CHAIN);
    return bytes > 0 ? first : 0;
  }
}

/** Seen from inside, the path that stands for a folder itself is empty. */
function namesIn(files: CardFiles): string[] {
  return [...new Set([...files.keys()].map((path) => path.split("/")[0]))].filter(Boolean).sort();
}

function filesUnder(files: CardFiles, prefix: string): CardFiles {
  const inside = [...files].filter(([path]) => path.startsWith(prefix));
  return new Map(inside.map(([path, bytes]) => [path.slice(prefix.length), bytes]));
}

/** Two 12-bit links to every three bytes. */
function packLinks(links: number[]): Uint8Array {
  const fat = new Uint8Array(Math.ceil(links.length * 1.5));
  for (const [index, link] of links.entries()) {
    const shifted = link << (index % 2 === 0 ? 0 : 4);
    fat[(index * 3) >> 1] |= shifted;
    fat[((index * 3) >> 1) + 1] |= shifted >> 8;
  }
  return fat;
}
