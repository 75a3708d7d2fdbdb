import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { fingerprintOf } from "../../formats/crc32.ts";
import { findLibrarySites, type LibrarySites } from "./library-code.ts";
import { Guesses } from "./set-up.ts";

/** What is worked out about a flash image, once for all the machines that run it. */
export interface KnownImage {
  readonly fingerprint: string;
  readonly guesses: Guesses;
  readonly sites: LibrarySites;
}

/** By game, and then by fingerprint: its own image, and those that it has had the bootloader start. */
const imagesByGame = new WeakMap<FirmwareBundle, Map<string, KnownImage>>();
const fingerprints = new WeakMap<Uint8Array, string>();

export function knownImage(game: FirmwareBundle, image: Uint8Array = game.image): KnownImage {
  const images = imagesByGame.get(game) ?? new Map<string, KnownImage>();
  const fingerprint = fingerprints.get(image) ?? fingerprintOf(image);
  const known = images.get(fingerprint) ?? {
    fingerprint,
    guesses: new Guesses(image),
    sites: findLibrarySites(image),
  };
  imagesByGame.set(game, images.set(fingerprint, known));
  fingerprints.set(image, fingerprint);
  return known;
}
