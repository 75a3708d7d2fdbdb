import { statSync } from "node:fs";
import {
  applyWrite,
  type CardOverlay,
  type CardWrite,
  foldPath,
  isFolderPath,
  isInFolder,
  mergeOverlays,
} from "../../board/card.ts";
import type { GameBundle, GameIdentity } from "../../board/game-bundle.ts";
import { layOutFiles } from "../../formats/card-layout.ts";
import { recognise, remember } from "../../formats/known-games.ts";
import { overlayShipped, ShippedFiles } from "../../formats/shipped-files.ts";
import { identifyGame } from "../../playback/identify-game.ts";
import { displayPath } from "../files/paths.ts";
import type { GameLocation } from "../loading/locate-game.ts";
import { log } from "../terminal/log.ts";
import { readCardFolders } from "./card-folders.ts";
import { claimFolder } from "./claim-folder.ts";
import { placesOf } from "./game-places.ts";
import { SaveFolder } from "./save-folder.ts";
import { readRecords, type SaveRecords, writeRecords } from "./save-records.ts";

/** Writes that come within this time go to disk together. */
const FLUSH_MS = 50;

export interface SessionOptions {
  saveDir: string;
  sd?: string;
  /** The game's folder on the card, if the user has chosen one. */
  folder?: string;
  /** Another run has taken the folder, and nothing more will be written. */
  onLost(error: Error): void;
}

/** One run's use of `--save-dir`: it decides what the card starts with, and keeps what the game saves. */
export class SaveSession {
  /** What to lay over the game's own files. */
  readonly card: CardOverlay;
  private readonly disk: SaveFolder;
  private readonly shipped: ShippedFiles;
  /** By folded path. */
  private readonly unwritten = new Map<string, CardWrite>();
  /** The folded paths that the game has changed in this run. */
  private readonly written = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private error: unknown;

  static async open(location: GameLocation, bundle: GameBundle, options: SessionOptions): Promise<SaveSession> {
    const { saveDir, sd } = options;
    const sdFiles = readCardFolders({ sd });
    const identity = await identifyGame(bundle);
    const sources = [sd ?? [], statSync(location.path).isDirectory() ? location.path : []].flat();
    const claim = { isLost: false, release: async (): Promise<void> => {} };
    claim.release = await claimFolder(saveDir, sources, (error) => {
      claim.isLost = true;
      options.onLost(error);
    });
    const records = readRecords(saveDir);
    const folder =
      options.folder ?? (bundle.kind === "cart" ? enterCart(records, location, identity) : identity.folder);
    return new SaveSession(saveDir, folder, records, claim, bundle, sdFiles);
  }

  private constructor(
    saveDir: string,
    /** The game's own, on the card. */
    readonly folder: string,
    private readonly records: SaveRecords,
    private readonly claim: { readonly isLost: boolean; release(): Promise<void> },
    bundle: GameBundle,
    sdFiles: CardOverlay,
  ) {
    const files = bundle.kind === "cart" ? new Map() : layOutFiles(bundle.files, folder);
    this.shipped = new ShippedFiles(overlayShipped(files, sdFiles));
    this.disk = new SaveFolder(saveDir);
    this.card = mergeOverlays(sdFiles, this.reconcile(this.disk.open()));
    writeRecords(saveDir, records);
  }

  keep(writes: readonly CardWrite[]): void {
    for (const write of writes) {
      const key = foldPath(write[0]);
      if (!this.written.has(key) && write[1] && "parts" in write[1]) this.copyStartingFile(write[0]);
      this.written.add(key);
      this.unwritten.set(key, joinWrites(this.unwritten.get(key), write));
    }
    this.timer ??= setTimeout(() => this.flush(), FLUSH_MS);
  }

  /** Writes what is left, and throws if any save has not reached the disk. */
  finish(): void {
    this.flush();
    if (this.error) throw this.error;
  }

  release(): Promise<void> {
    return this.claim.release();
  }

  /** Takes out the changes whose originals the user has replaced, and notes the originals of those that have none. */
  private reconcile(saved: CardOverlay): CardOverlay {
    const { changes } = this.records;
    const kept = new Map(saved);
    const present = new Set([...saved.keys()].map(foldPath));
    for (const key of changes.keys()) if (!present.has(key)) changes.delete(key);
    for (const path of saved.keys()) {
      const record = changes.get(foldPath(path));
      const isShipped = this.shipped.originalAt(path) !== "";
      // Games may share a save folder, and one knows nothing of another's files.
      const isOurs = record ? record.owner === this.folder : isInFolder(this.folder, path);
      if (!isShipped && !isOurs) continue;
      if (!this.shipped.outdates(path, record?.original)) {
        this.noteOriginal(path);
        continue;
      }
      const moved = this.disk.displace(path);
      changes.delete(foldPath(path));
      kept.delete(path);
      const change = `${path} has been ${isShipped ? "replaced" : "removed"} since the game wrote to it`;
      if (moved) log(`note: ${change}. The game's version is now ${displayPath(moved)}.`, undefined, process.stderr);
    }
    return kept;
  }

  /** Gives a patch a file of our own to go into: one that is there already may be a link to one of the user's. */
  private copyStartingFile(path: string): void {
    const key = foldPath(path);
    const saved = [...this.card].find(([other]) => foldPath(other) === key)?.[1];
    this.unwritten.set(key, [path, saved ?? this.shipped.read(path) ?? null]);
    this.flush();
  }

  /** Returns whether that is news. */
  private noteOriginal(path: string): boolean {
    const { changes } = this.records;
    const record = changes.get(foldPath(path));
    const original = this.shipped.originalAt(path) || (record?.original ?? "");
    if (isFolderPath(path) || (record?.original === original && record.owner === this.folder)) return false;
    changes.set(foldPath(path), { original, owner: this.folder });
    return true;
  }

  /** What fails is tried again with the next write, and at the end. */
  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    // Losing the folder ends the process, and its exit handler still comes here.
    if (this.claim.isLost) return;
    const writes = [...this.unwritten.values()];
    let recordsError: unknown;
    try {
      if (writes.filter(([path]) => this.noteOriginal(path)).length > 0) writeRecords(this.disk.root, this.records);
    } catch (error) {
      recordsError = error;
    }
    const { failed, error } = this.disk.write(writes);
    this.error = error ?? recordsError;
    this.unwritten.clear();
    for (const write of failed) this.unwritten.set(foldPath(write[0]), write);
  }
}

/** Finds a cart's folder on the card: the one that it has had, or else its name, numbered if another cart has that. */
function enterCart(records: SaveRecords, location: GameLocation, identity: GameIdentity): string {
  const sighting = { identity, places: placesOf(location), trustsPlaces: true };
  const known = recognise(records.carts, sighting);
  const others = records.carts.filter((cart) => cart !== known);
  const isTaken = (folder: string): boolean => others.some(({ key }) => foldPath(key) === foldPath(folder));
  let folder = known?.key ?? identity.folder;
  for (let number = 2; isTaken(folder); number++) folder = `${identity.folder}-${number}`;
  if (!known && folder !== identity.folder) {
    const note = `note: another cart saves in ${identity.folder}/, so this one has ${folder}/.`;
    log(`${note} If they are one cart, give --folder ${identity.folder}.`, undefined, process.stderr);
  }
  records.carts = [remember(folder, known, sighting), ...others];
  return folder;
}

/** One write that does what two do in turn. */
function joinWrites(earlier: CardWrite | undefined, later: CardWrite): CardWrite {
  const [path, contents] = later;
  const old = earlier?.[1];
  if (!old || !contents || contents instanceof Uint8Array) return later;
  // The game is still reading the files that it started with.
  if (old instanceof Uint8Array)
    return [path, applyWrite(old.buffer instanceof SharedArrayBuffer ? old.slice() : old, contents)];
  return [path, { size: contents.size, parts: new Map([...old.parts, ...contents.parts]) }];
}
