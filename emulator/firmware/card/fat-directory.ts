// A folder is a list of 32-byte slots. Each file or folder in it has one with its 8.3 name, size and first cluster. Before
// that come the slots of its long name, last part first, each tied to the short name by a checksum.
import { ENTRY_BYTES, viewOf } from "./fat-layout.ts";

/** What a folder says of one file or folder in it. */
export interface DirectoryEntry {
  name: string;
  isFolder: boolean;
  /** 0 for an empty file. */
  firstCluster: number;
  size: number;
}

// Offsets and values, named as in Microsoft's FAT specification.
const DIR_ATTR = 11;
const DIR_NT_RES = 12;
const DIR_DATES = [16, 18, 24];
const DIR_FST_CLUS_LO = 26;
const DIR_FILE_SIZE = 28;
const LDIR_CHKSUM = 13;
const LDIR_NAME = [1, 3, 5, 7, 9, 14, 16, 18, 20, 22, 24, 28, 30];
const ATTR_VOLUME_ID = 0x08;
const ATTR_LONG_NAME = 0x0f;
const ATTR_DIRECTORY = 0x10;
const ATTR_ARCHIVE = 0x20;
const LAST_LONG_ENTRY = 0x40;
const FREE_ENTRY = 0xe5;
const LOWER_CASE_BASE = 0x08;
const LOWER_CASE_EXTENSION = 0x10;

/** 1 January 2018, on every file: a date from the host would make two runs differ. */
const FIXED_DATE = ((2018 - 1980) << 9) | (1 << 5) | 1;
const NOT_IN_SHORT_NAMES = /[^A-Z0-9!#$%&'()@^_`{}~-]/g;

/** The slots of a folder with these names, `.` and `..` included. Each gets a long name, so letter case moves nothing. */
export function slotsForFolder(names: readonly string[]): number {
  return names.reduce((sum, name) => sum + countLongSlots(name) + 1, 2);
}

/** The contents of a folder. `links` are the first clusters of itself and its parent; the root has neither. */
export function encodeDirectory(entries: readonly DirectoryEntry[], links: readonly number[]): Uint8Array {
  const slots = links.map((firstCluster, index) =>
    shortSlot(".".repeat(index + 1).padEnd(11), { isFolder: true, firstCluster, size: 0 }),
  );
  const shortNames = chooseShortNames(entries.map(({ name }) => name));
  for (const [index, entry] of entries.entries()) {
    const slot = shortSlot(shortNames[index], entry);
    slots.push(...longSlots(entry.name, checksum(slot)), slot);
  }
  const bytes = new Uint8Array(slots.length * ENTRY_BYTES);
  for (const [index, slot] of slots.entries()) bytes.set(slot, index * ENTRY_BYTES);
  return bytes;
}

/** The entries in a folder's sectors, less `.` and `..`. Any bytes will do; the names are not checked. */
export function* decodeDirectory(sectors: Iterable<Uint8Array>): Generator<DirectoryEntry> {
  let longParts: Uint8Array[] = [];
  for (const sector of sectors) {
    for (let offset = 0; offset < sector.length; offset += ENTRY_BYTES) {
      const slot = sector.subarray(offset, offset + ENTRY_BYTES);
      if (slot[0] === 0) return;
      const inUse = slot[0] !== FREE_ENTRY;
      if (inUse && slot[DIR_ATTR] === ATTR_LONG_NAME) {
        if (slot[0] & LAST_LONG_ENTRY) longParts = [];
        longParts.push(slot);
        continue;
      }
      if (inUse && !(slot[DIR_ATTR] & ATTR_VOLUME_ID) && slot[0] !== ".".charCodeAt(0)) {
        yield {
          name: readLongName(longParts.reverse(), checksum(slot)) || readShortName(slot),
          isFolder: (slot[DIR_ATTR] & ATTR_DIRECTORY) !== 0,
          firstCluster: viewOf(slot).getUint16(DIR_FST_CLUS_LO, true),
          size: viewOf(slot).getUint32(DIR_FILE_SIZE, true),
        };
      }
      longParts = [];
    }
  }
}

/** A name that fits 8.3 keeps itself. Others are cut and numbered, as in TITLES~1.BMP. */
function chooseShortNames(names: readonly string[]): string[] {
  const parts = names.map((name) => {
    const upper = name.toUpperCase();
    const [base, extension = ""] = upper.split(/\.(?=[^.]*$)/).map((part) => part.replace(NOT_IN_SHORT_NAMES, ""));
    const whole = upper.length === name.length && upper === (extension ? `${base}.${extension}` : base);
    const fits = whole && base !== "" && base.length <= 8 && extension.length <= 3;
    return { base, extension: extension.slice(0, 3).padEnd(3), fits };
  });
  const taken = new Set(parts.filter(({ fits }) => fits).map(({ base, extension }) => base.padEnd(8) + extension));
  const lastNumbers = new Map<string, number>();
  return parts.map(({ base, extension, fits }) => {
    if (fits) return base.padEnd(8) + extension;
    const family = base.slice(0, 6).padEnd(6) + extension;
    for (let number = (lastNumbers.get(family) ?? 0) + 1; ; number++) {
      const tail = `~${number}`;
      const shortName = (base.slice(0, 8 - tail.length) + tail).padEnd(8) + extension;
      if (taken.has(shortName)) continue;
      taken.add(shortName);
      lastNumbers.set(family, number);
      return shortName;
    }
  });
}

function shortSlot(shortName: string, { isFolder, firstCluster, size }: Omit<DirectoryEntry, "name">): Uint8Array {
  const slot = new Uint8Array(ENTRY_BYTES);
  const view = viewOf(slot);
  slot.set(new TextEncoder().encode(shortName));
  slot[DIR_ATTR] = isFolder ? ATTR_DIRECTORY : ATTR_ARCHIVE;
  for (const offset of DIR_DATES) view.setUint16(offset, FIXED_DATE, true);
  view.setUint16(DIR_FST_CLUS_LO, firstCluster, true);
  view.setUint32(DIR_FILE_SIZE, size, true);
  return slot;
}

function countLongSlots(name: string): number {
  return Math.ceil(name.length / LDIR_NAME.length);
}

/** The name in parts of 13 characters, last part first. */
function longSlots(name: string, shortNameChecksum: number): Uint8Array[] {
  const count = countLongSlots(name);
  const padded = `${name}\0`.padEnd(count * LDIR_NAME.length, "\uffff");
  return Array.from({ length: count }, (_, part) => {
    const slot = new Uint8Array(ENTRY_BYTES);
    const view = viewOf(slot);
    slot[0] = (part + 1) | (part === count - 1 ? LAST_LONG_ENTRY : 0);
    slot[DIR_ATTR] = ATTR_LONG_NAME;
    slot[LDIR_CHKSUM] = shortNameChecksum;
    for (const [index, offset] of LDIR_NAME.entries()) {
      view.setUint16(offset, padded.charCodeAt(part * LDIR_NAME.length + index), true);
    }
    return slot;
  }).reverse();
}

/** Empty unless the parts are in order and belong to the short name that follows them. */
function readLongName(parts: readonly Uint8Array[], shortNameChecksum: number): string {
  const belong = parts.every(
    (slot, index) => (slot[0] & ~LAST_LONG_ENTRY) === index + 1 && slot[LDIR_CHKSUM] === shortNameChecksum,
  );
  if (!belong) return "";
  const codes = parts.flatMap((slot) => LDIR_NAME.map((offset) => slot[offset] | (slot[offset + 1] << 8)));
  return String.fromCharCode(...codes).split("\0")[0];
}

function readShortName(slot: Uint8Array): string {
  const part = (start: number, end: number, lowerCaseFlag: number): string => {
    const text = String.fromCharCode(...slot.subarray(start, end)).trimEnd();
    return slot[DIR_NT_RES] & lowerCaseFlag ? text.toLowerCase() : text;
  };
  const extension = part(8, 11, LOWER_CASE_EXTENSION);
  return part(0, 8, LOWER_CASE_BASE) + (extension && `.${extension}`);
}

function checksum(slot: Uint8Array): number {
  return slot.subarray(0, 11).reduce((sum, byte) => (((sum & 1) << 7) + (sum >> 1) + byte) & 0xff, 0);
}
