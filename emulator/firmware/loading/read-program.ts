import { InputError } from "../../board/errors.ts";
import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { ElfFile, isElf } from "../debug/elf/elf-file.ts";
import { readFlashImage } from "./flash-image.ts";

/** What tools pad the end of an image with. */
const PADDING = [0x00, 0xff];

export interface ElfEntry {
  /** For messages. */
  name: string;
  read(): Uint8Array;
}

type Program = Pick<FirmwareBundle, "image" | "symbols" | "symbolsWarning">;

/** The image in an `.elf` or a `.bin`. A `.bin` takes its symbols from `findElf`, if that is of the same build. */
export function readProgram(name: string, bytes: Uint8Array, findElf?: () => ElfEntry | undefined): Program {
  if (isElf(bytes)) {
    const image = readFlashImage(name, new ElfFile(name, bytes).readImage());
    return { image, symbols: { name, bytes, sources: new Map() } };
  }
  const image = readFlashImage(name, bytes);
  try {
    const elf = findElf?.();
    return elf ? { image, symbols: readSymbols(elf, name, image) } : { image };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { image, symbolsWarning: withoutSymbols(error) };
  }
}

/** The warning for a game that plays on in spite of its `.elf`. */
export function withoutSymbols({ message }: InputError): string {
  return `${message} Until then, stacks have addresses in place of lines.`;
}

function readSymbols({ name, read }: ElfEntry, bin: string, image: Uint8Array): Program["symbols"] {
  const bytes = read();
  const linked = new ElfFile(name, bytes).readImage();
  const agrees =
    linked.every((byte, at) => byte === image[at]) &&
    image.subarray(linked.length).every((byte) => PADDING.includes(byte));
  if (!agrees) throw new InputError(`${name} is stale: it holds another build than ${bin}. Build both again.`);
  return { name, bytes, sources: new Map() };
}
