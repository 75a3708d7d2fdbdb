/**
 * Where things lie on the card: one FAT16 partition of 2 GB, the same whatever it holds. Clusters are as large as
 * FAT allows, so that a game follows few links and soon finds a free one.
 */

export const SECTOR_BYTES: number = 512;
export const CLUSTER_SECTORS: number = 64;
export const CLUSTER_BYTES: number = CLUSTER_SECTORS * SECTOR_BYTES;
export const ENTRY_BYTES: number = 32;
/** As many as can be: SdFat, which games use, keeps the size of the root in 16 bits. */
export const ROOT_ENTRIES: number = 2032;
export const FAT_SECTORS: number = 256;
export const LINKS_PER_SECTOR: number = SECTOR_BYTES / 2;

export const BOOT_SECTOR: number = 63;
export const FAT_START: number = BOOT_SECTOR + 1;
export const ROOT_START: number = FAT_START + 2 * FAT_SECTORS;
export const DATA_START: number = ROOT_START + (ROOT_ENTRIES * ENTRY_BYTES) / SECTOR_BYTES;
export const CARD_SECTORS: number = 4000 * 1024;

/** The FAT's first two links are reserved, so clusters count from 2. */
export const FIRST_CLUSTER: number = 2;
export const CLUSTER_LIMIT: number = clusterOfSector(CARD_SECTORS);
/** A link of this value or more ends a chain. */
export const END_OF_CHAIN: number = 0xfff8;

const FIXED_DISK = 0xf8;
const FAT16_WITH_LBA = 0x0e;

export function firstSectorOf(cluster: number): number {
  return DATA_START + (cluster - FIRST_CLUSTER) * CLUSTER_SECTORS;
}

export function clusterOfSector(sector: number): number {
  return Math.floor((sector - DATA_START) / CLUSTER_SECTORS) + FIRST_CLUSTER;
}

export function clustersFor(bytes: number): number {
  return Math.ceil(bytes / CLUSTER_BYTES);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function masterBootRecord(): Uint8Array {
  const sector = signedSector();
  const partition = viewOf(sector.subarray(446));
  partition.setUint8(4, FAT16_WITH_LBA);
  partition.setUint32(8, BOOT_SECTOR, true);
  partition.setUint32(12, CARD_SECTORS - BOOT_SECTOR, true);
  return sector;
}

/** The fields have their names from Microsoft's FAT specification. */
export function bootSector(): Uint8Array {
  const sector = signedSector();
  const view = viewOf(sector);
  sector.set([0xeb, 0x3c, 0x90]); // BS_jmpBoot
  sector.set(new TextEncoder().encode("GBMETA  "), 3); // BS_OEMName
  view.setUint16(11, SECTOR_BYTES, true); // BPB_BytsPerSec
  view.setUint8(13, CLUSTER_SECTORS); // BPB_SecPerClus
  view.setUint16(14, FAT_START - BOOT_SECTOR, true); // BPB_RsvdSecCnt
  view.setUint8(16, 2); // BPB_NumFATs
  view.setUint16(17, ROOT_ENTRIES, true); // BPB_RootEntCnt
  view.setUint8(21, FIXED_DISK); // BPB_Media
  view.setUint16(22, FAT_SECTORS, true); // BPB_FATSz16
  view.setUint16(24, 63, true); // BPB_SecPerTrk
  view.setUint16(26, 255, true); // BPB_NumHeads
  view.setUint32(28, BOOT_SECTOR, true); // BPB_HiddSec
  view.setUint32(32, CARD_SECTORS - BOOT_SECTOR, true); // BPB_TotSec32
  view.setUint8(36, 0x80); // BS_DrvNum
  view.setUint8(38, 0x29); // BS_BootSig
  sector.set(new TextEncoder().encode("NO NAME    FAT16   "), 43); // BS_VolLab, BS_FilSysType
  return sector;
}

function signedSector(): Uint8Array {
  const sector = new Uint8Array(SECTOR_BYTES);
  sector.set([0x55, 0xaa], 510);
  return sector;
}
