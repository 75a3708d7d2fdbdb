import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { fingerprintOf } from "../../formats/crc32.ts";
import { RegionStore } from "../cpu/processor.ts";
import { findLibrarySites, type LibrarySites } from "./library-code.ts";
import { Guesses } from "./set-up.ts";

/** What is worked out about a flash image, once for all the machines that run it. */
export interface KnownImage {
  readonly fingerprint: string;
  readonly guesses: Guesses;
  readonly sites: LibrarySites;
  /** Its translated code. */
  readonly regions: RegionStore;
}

/** By game, and then by fingerprint: its own image, and those that it has had the bootloader start. */
const imagesByGame = new WeakMap<FirmwareBundle, Map<string, KnownImage>>();
const fingerprints = new WeakMap<Uint8Array, string>();

export function knownImage(game: FirmwareBundle, image: Uint8Array = game.image): KnownImage {
  const images = imagesByGame.get(game) ?? new Map<string, KnownImage>();
  const fingerprint = fingerprints.get(image) ?? fingerprintOf(image);
  const known = images.get(fingerprint) ?? examine(image, fingerprint);
  imagesByGame.set(game, images.set(fingerprint, known));
  fingerprints.set(image, fingerprint);
  return known;
}

function examine(image: Uint8Array, fingerprint: string): KnownImage {
  const regions = new RegionStore();
  return { fingerprint, guesses: new Guesses(image, regions), sites: findLibrarySites(image), regions };
}
