/**
 * Reads a zip's directory, with the offsets of PKWARE's APPNOTE, section 4.3. fflate does the inflating; its own
 * reader is not used because it hides links and encryption, and believes whatever sizes it is told.
 */
import { Inflate } from "fflate";
import { foldersAbove } from "../board/card.ts";
import { InputError } from "../board/errors.ts";
import { crc32 } from "./crc32.ts";
import { checkFileCount, checkTotalSize, type FolderEntry } from "./folder-entries.ts";

const CENTRAL_HEADER = 0x02014b50;
const END_RECORD = 0x06054b50;
const END_RECORD_BYTES = 22;
const ZIP64_LOCATOR = 0x07064b50;
const ZIP64_LOCATOR_BYTES = 20;
const ZIP64_EXTRA = 1;
/** Stands for a value that is in the Zip64 extra field. */
const SEE_ZIP64 = 0xffffffff;
const MAX_NAME_BYTES = 1024;
const STORED = 0;
const DEFLATED = 8;
const UNIX_SYMBOLIC_LINK = 0xa;
/** Deflate expands by 1,032 at most, so a member that lies about its size is caught within 17 MB. */
const INFLATE_STEP_BYTES = 16_384;

interface Member {
  name: string;
  encrypted: boolean;
  isLink: boolean;
  method: number;
  crc: number;
  size: number;
  packedSize: number;
  headerOffset: number;
}

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 0x20;
}

/** Checks the whole directory first. A member is unpacked only when it is read. */
export function listZip(source: string, bytes: Uint8Array): FolderEntry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const members = unlessDamaged(source, () => readDirectory(source, view));
  for (const member of members) {
    const objection = objectionTo(member);
    if (objection) throw new InputError(`${source} is refused: ${JSON.stringify(member.name)} in it ${objection}`);
  }
  const entries = members.map((member) => ({
    path: member.name.replace(/(?<=^|\/)\.?\//g, ""),
    size: member.size,
    stamp: `${member.name} ${member.crc}`,
    read: (into?: Uint8Array) => unlessDamaged(source, () => unpack(view, member, into)),
  }));
  // A folder needs an entry only if it is empty.
  const parents = new Set([
    "",
    ...entries.flatMap(({ path }) => foldersAbove(path.slice(0, -1)).map((name) => `${name}/`)),
  ]);
  return entries.filter(({ path }) => !parents.has(path));
}

function objectionTo({ name, isLink, encrypted, method }: Member): string | undefined {
  if (/^\/|^[a-z]:|(^|\/)\.\.(\/|$)/i.test(name)) return "leads out of its folder. Zip the game's folder again.";
  if (isLink) return "is a symbolic link. Zip the file itself.";
  if (encrypted) return "is encrypted. Unpack the zip, and give the folder.";
  if (method !== STORED && method !== DEFLATED) return "is not packed by deflate. Unpack the zip, and give the folder.";
  return undefined;
}

/** Any read past the end, and any complaint from fflate, means the same to the user. */
function unlessDamaged<Result>(source: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${source} is a damaged or incomplete zip. Download or make it again.`);
  }
}

function readDirectory(source: string, view: DataView): Member[] {
  const members: Member[] = [];
  let packedBytes = 0;
  for (let at = findDirectory(view); view.getUint32(at, true) === CENTRAL_HEADER; ) {
    const [nameLength, extraLength, commentLength] = [28, 30, 32].map((field) => view.getUint16(at + field, true));
    if (nameLength > MAX_NAME_BYTES) throw new Error("an absurd path");
    const extraStart = at + 46 + nameLength;
    const [size, packedSize, headerOffset] = widen(
      [24, 20, 42].map((field) => view.getUint32(at + field, true)),
      view,
      extraStart,
    );
    members.push({
      // Some Windows tools write backslashes.
      name: new TextDecoder().decode(bytesAt(view, at + 46, nameLength)).replaceAll("\\", "/"),
      encrypted: (view.getUint16(at + 8, true) & 1) !== 0,
      isLink: view.getUint32(at + 38, true) >>> 28 === UNIX_SYMBOLIC_LINK,
      method: view.getUint16(at + 10, true),
      crc: view.getUint32(at + 16, true),
      size,
      packedSize,
      headerOffset,
    });
    // macOS adds a twin for each file, and folders are members too.
    checkFileCount(source, members.length / 4);
    packedBytes += packedSize;
    at = extraStart + extraLength + commentLength;
  }
  checkTotalSize(`${source}, unpacked,`, members);
  if (packedBytes > view.byteLength) throw new Error("members overlap");
  return members;
}

/** The end record comes last, but for a comment of up to 64 KiB. */
function findDirectory(view: DataView): number {
  let end = view.byteLength - END_RECORD_BYTES;
  while (view.getUint32(end, true) !== END_RECORD) {
    if (view.byteLength - end-- > END_RECORD_BYTES + 0xffff) throw new Error("no end record");
  }
  const locator = end - ZIP64_LOCATOR_BYTES;
  if (locator < 0 || view.getUint32(locator, true) !== ZIP64_LOCATOR) return view.getUint32(end + 16, true);
  return readUint64(view, readUint64(view, locator + 8) + 48);
}

/** Replaces the values that did not fit in 32 bits with those of the Zip64 extra field. */
function widen(values: number[], view: DataView, extraStart: number): number[] {
  if (!values.includes(SEE_ZIP64)) return values;
  let at = extraStart;
  while (view.getUint16(at, true) !== ZIP64_EXTRA) {
    at += 4 + view.getUint16(at + 2, true);
    if (at - extraStart > 0xffff) throw new Error("no Zip64 field");
  }
  let index = 0;
  return values.map((value) => (value === SEE_ZIP64 ? readUint64(view, at + 4 + 8 * index++) : value));
}

function unpack(view: DataView, member: Member, bytes: Uint8Array = new Uint8Array(member.size)): Uint8Array {
  const { headerOffset, packedSize, method, size, crc } = member;
  const start = headerOffset + 30 + view.getUint16(headerOffset + 26, true) + view.getUint16(headerOffset + 28, true);
  const packed = bytesAt(view, start, packedSize);
  let filled = 0;
  // set() throws as soon as there is more than the directory promised.
  const append = (chunk: Uint8Array): void => {
    bytes.set(chunk, filled);
    filled += chunk.length;
  };
  if (method === STORED) {
    append(packed);
  } else {
    const inflate = new Inflate(append);
    for (let at = 0; at < packedSize; at += INFLATE_STEP_BYTES) {
      inflate.push(packed.subarray(at, at + INFLATE_STEP_BYTES), at + INFLATE_STEP_BYTES >= packedSize);
    }
  }
  if (filled !== size || crc32(bytes) !== crc) throw new Error("wrong contents");
  return bytes;
}

function bytesAt(view: DataView, offset: number, length: number): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength).subarray(offset, offset + length);
}

function readUint64(view: DataView, offset: number): number {
  return Number(view.getBigUint64(offset, true));
}
