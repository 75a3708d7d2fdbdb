import { InputError } from "../../board/errors.ts";
import { grouped } from "../../board/wording.ts";
import { BOOTLOADER_BYTES, FLASH_BYTES, RAM_BYTES, RAM_START } from "../bus/memory.ts";

export const MAX_IMAGE_BYTES: number = FLASH_BYTES - BOOTLOADER_BYTES;
const RAM_END = RAM_START + RAM_BYTES;

const EXPORT_BINARY = 'In the Arduino IDE, choose the Gamebuino META board and "Export compiled binary".';
const FOR_THE_CLASSIC = "for the older Gamebuino Classic, whose AVR processor the META does not have";

/** What people give in place of a game, told by how it starts. */
const LOOKALIKES: readonly [start: RegExp, description: string][] = [
  [/^\s*:[0-9a-f]{10}/i, `an Intel HEX file, as made ${FOR_THE_CLASSIC}. A META game is a .bin.`],
  [/^UF2\n/, `a UF2 file, for another kind of bootloader. ${EXPORT_BINARY}`],
  [/^(Rar!|7z|.7zXZ|\p{Cc}\ufffd[\b])/su, "an archive, but not a zip. Unpack it, and give the folder."],
  [/^(.PNG|GIF8|BM)/s, "a picture, not a game. Give the game's .bin, or the folder that holds it."],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer, not the file itself. Run git lfs pull."],
  [/^\s*<(!doctype|html)/i, "a web page, not a game. Download the raw .bin file."],
  [/^[\s -~]+$/, `text, not a compiled game. If it is a sketch, compile it first. ${EXPORT_BINARY}`],
];

/** A program for the META starts with a stack pointer into RAM, then an entry point past the bootloader. */
export function startsLikeProgram(bytes: Uint8Array): boolean {
  if (bytes.length < 8) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const stackPointer = view.getUint32(0, true);
  return stackPointer > RAM_START && stackPointer <= RAM_END && view.getUint32(4, true) >= BOOTLOADER_BYTES;
}

/** The bytes for flash address 0x4000, or an error that says what else the file is. */
export function readFlashImage(name: string, bytes: Uint8Array): Uint8Array {
  // A *.with_bootloader.bin has the same game after the first 16 KiB.
  const image = [bytes, bytes.subarray(BOOTLOADER_BYTES)].find(startsLikeProgram);
  if (image && image.length <= MAX_IMAGE_BYTES) return image;
  throw new InputError(`${name} is ${describe(image ?? bytes)}`);
}

function describe(bytes: Uint8Array): string {
  if (bytes.length === 0) return "empty. Download or build the game again.";
  const start = new TextDecoder().decode(bytes.subarray(0, 64));
  const lookalike = LOOKALIKES.find(([pattern]) => pattern.test(start));
  if (lookalike) return lookalike[1];
  if (bytes.length > MAX_IMAGE_BYTES) {
    const [size, limit] = [bytes.length, MAX_IMAGE_BYTES].map(grouped);
    return `too large: ${size} bytes, where the META's flash holds a game of ${limit} at most. Is it for another board?`;
  }
  return `not a program for the META: it does not start with a vector table for address 0x4000. ${EXPORT_BINARY}`;
}
