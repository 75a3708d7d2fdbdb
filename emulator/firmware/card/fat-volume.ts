import { type CardFiles, foldPath, isCardPath, isFolderPath } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { type DirectoryEntry, encodeDirectory, slotsForFolder } from "./fat-directory.ts";
import {
  BOOT_SECTOR,
  bootSector,
  CLUSTER_LIMIT,
  clusterOfSector,
  clustersFor,
  DATA_START,
  END_OF_CHAIN,
  ENTRY_BYTES,
  FAT_SECTORS,
  FAT_START,
  FIRST_CLUSTER,
  firstSectorOf,
  LINKS_PER_SECTOR,
  masterBootRecord,
  ROOT_ENTRIES,
  ROOT_START,
  SECTOR_BYTES,
  viewOf,
} from "./fat-layout.ts";

/** A file or folder. It fills a run of clusters with no gaps. */
export interface VolumeNode extends DirectoryEntry {
  /** A folder's ends with a slash. */
  path: string;
  parent?: VolumeNode;
  /** By folded name. */
  children: Map<string, VolumeNode>;
  /** A folder's are encoded when first read. */
  bytes?: Uint8Array;
}

const EMPTY_SECTOR = new Uint8Array(SECTOR_BYTES);
const FOLDER_ENTRIES = 65_536;
/** Left in every folder for what the game adds. */
const RESERVED_ENTRIES = 64;
/** Left for the game to write to, and for folders that outgrow one cluster. */
const RESERVED_CLUSTERS = 10_000;

/** A card freshly formatted and filled with these files. No image exists: each sector is worked out when it is read. */
export class FatVolume {
  /** By folded path. */
  readonly entries = new Map<string, VolumeNode>();
  private readonly root = createNode("", undefined, undefined);
  /** What each cluster in use belongs to. */
  private readonly owners: (VolumeNode | undefined)[] = new Array(FIRST_CLUSTER);
  private freeClusters = CLUSTER_LIMIT;

  constructor(files: CardFiles) {
    // Sorted, so that the order of a zip or a host's folder changes nothing.
    const sorted = [...files].map(([path, bytes]) => ({ path, bytes, key: foldPath(path) }));
    sorted.sort((a, b) => (a.key < b.key ? -1 : 1));
    for (const { path, bytes } of sorted) {
      // No game could open a path that FAT does not allow.
      if (isCardPath(path)) this.add(path, bytes);
    }
    this.allocate(this.root);
  }

  /** The result may be a view of a file's own bytes: do not change it. */
  readSector(sector: number): Uint8Array {
    if (sector >= DATA_START) {
      const owner = this.owners[clusterOfSector(sector)];
      return owner ? sectorOf(owner, sector - firstSectorOf(owner.firstCluster)) : EMPTY_SECTOR;
    }
    if (sector >= ROOT_START) return sectorOf(this.root, sector - ROOT_START);
    if (sector >= FAT_START) return this.fatSector((sector - FAT_START) % FAT_SECTORS);
    if (sector === BOOT_SECTOR) return bootSector();
    return sector === 0 ? masterBootRecord() : EMPTY_SECTOR;
  }

  private add(path: string, bytes: Uint8Array): void {
    const isFolder = isFolderPath(path);
    const names = path.normalize().split("/").filter(Boolean);
    let node = this.root;
    for (const [depth, name] of names.entries()) {
      const key = foldPath(name);
      let child = node.children.get(key);
      // A file sorts before a folder of the same name, and gives way to it.
      if (!child?.isFolder) {
        if (child) this.entries.delete(foldPath(child.path));
        child = createNode(name, node, depth === names.length - 1 && !isFolder ? bytes : undefined);
        node.children.set(key, child);
        this.entries.set(foldPath(child.path), child);
        this.freeClusters -= child.isFolder ? 1 : clustersFor(child.size);
        if (this.freeClusters < RESERVED_CLUSTERS) {
          throw new InputError("The files do not fit on the card. Remove some.");
        }
      }
      node = child;
    }
  }

  private allocate(folder: VolumeNode): void {
    const children = [...folder.children.values()];
    const slots = slotsForFolder(children.map(({ name }) => name));
    if (slots + RESERVED_ENTRIES > (folder.parent ? FOLDER_ENTRIES : ROOT_ENTRIES)) {
      throw new InputError(
        `The card's folder /${folder.path.slice(0, -1)} has too many files. Move some into other folders.`,
      );
    }
    if (folder.parent) this.claim(folder, slots * ENTRY_BYTES);
    for (const child of children) {
      if (child.isFolder) this.allocate(child);
      else if (child.size > 0) this.claim(child, child.size);
    }
  }

  private claim(node: VolumeNode, bytes: number): void {
    node.firstCluster = this.owners.length;
    for (let left = clustersFor(bytes); left > 0; left--) this.owners.push(node);
  }

  private fatSector(index: number): Uint8Array {
    const sector = new Uint8Array(SECTOR_BYTES);
    const view = viewOf(sector);
    const first = index * LINKS_PER_SECTOR;
    const end = Math.min(first + LINKS_PER_SECTOR, this.owners.length);
    for (let cluster = first; cluster < end; cluster++) {
      const goesOn = cluster >= FIRST_CLUSTER && this.owners[cluster + 1] === this.owners[cluster];
      // Link 0 repeats the boot sector's media byte.
      view.setUint16((cluster - first) * 2, goesOn ? cluster + 1 : cluster === 0 ? END_OF_CHAIN : 0xffff, true);
    }
    return sector;
  }
}

function createNode(name: string, parent: VolumeNode | undefined, bytes: Uint8Array | undefined): VolumeNode {
  const path = parent ? `${parent.path}${name}${bytes ? "" : "/"}` : "";
  return {
    name,
    path,
    parent,
    children: new Map(),
    bytes,
    isFolder: !bytes,
    firstCluster: 0,
    size: bytes?.length ?? 0,
  };
}

function sectorOf(node: VolumeNode, index: number): Uint8Array {
  node.bytes ??= encodeDirectory(
    [...node.children.values()],
    node.parent ? [node.firstCluster, node.parent.firstCluster] : [],
  );
  const part = node.bytes.subarray(index * SECTOR_BYTES, (index + 1) * SECTOR_BYTES);
  if (part.length === SECTOR_BYTES) return part;
  const padded = new Uint8Array(SECTOR_BYTES);
  padded.set(part);
  return padded;
}
