import { strToU8 } from "fflate";
import type { GameBundle } from "../../../board/game-bundle.ts";
import { crc32 } from "../../../formats/crc32.ts";

/** Tells one build of a game from another, even if only its line numbers have moved. */
export function fingerprint(bundle: GameBundle): string {
  if (bundle.kind === "cart") return checksum(bundle.code + bundle.sourceMap);
  const { image, files, symbols } = bundle;
  const lines = symbols ? crc32(symbols.bytes) : "";
  return checksum(`${crc32(image)} ${[...files].map(([path, bytes]) => [path, crc32(bytes)])}${lines}`);
}

export function checksum(text: string): string {
  return crc32(strToU8(text)).toString(16);
}
