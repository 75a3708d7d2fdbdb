import {
  applyWrite,
  type CardFiles,
  type CardOverlay,
  type CardWrite,
  foldPath,
  isSaveFile,
} from "../../board/card.ts";
import type { GameBundle, GameIdentity } from "../../board/game-bundle.ts";
import { layOutFiles } from "../../formats/card-layout.ts";
import { ShippedFiles } from "../../formats/shipped-files.ts";
import { Model } from "../state/model.ts";
import type { SaveKeys } from "./game-directory.ts";
import { dropVersions, flushVersions, holdVersion, readVersions, type SaveVersion } from "./version-store.ts";

/** Of each file. */
const VERSIONS_KEPT = 10;
/** Tells this page's saves from another tab's. */
const PAGE = randomName();

/** As a `CardWrite`, or undefined to have a file as the game came. */
export type SaveWrite = readonly [path: string, contents: CardWrite[1] | undefined];

export interface SaveListener {
  onOtherTab(): void;
  /** The browser has not taken a save. */
  onRefusal(error: unknown): void;
}

/** One game's saves, laid over the files that it came with. */
export class GameSaves extends Model {
  /** As they lie on the card. */
  readonly shippedFiles: CardFiles;
  readonly shipped: ShippedFiles;
  private readonly otherTabs: BroadcastChannel;
  /** By folded path. */
  private readonly newest = new Map<string, SaveVersion>();
  private writer = "";
  private latestSavedAt = 0;
  private flushing: Promise<void> | undefined;

  constructor(
    readonly bundle: GameBundle,
    readonly identity: GameIdentity,
    readonly keys: SaveKeys,
    private readonly listener: SaveListener,
  ) {
    super();
    this.shippedFiles = bundle.kind === "cart" ? new Map() : layOutFiles(bundle.files, identity.folder);
    this.shipped = new ShippedFiles(this.shippedFiles);
    this.otherTabs = new BroadcastChannel(`gbmeta-saves ${this.key}`);
    this.otherTabs.onmessage = ({ data }) => {
      if (data !== PAGE) listener.onOtherTab();
      this.changed();
    };
  }

  get key(): string {
    return this.keys.keys[0];
  }

  /** Each file's versions, newest first. A save that came with the game is among them, though it has none. */
  async listFiles(): Promise<SaveVersion[][]> {
    const files = await readVersions(this.keys.keys);
    const listed = new Set(files.map(([{ path }]) => foldPath(path)));
    const untouched = [...this.shippedFiles.keys()].filter((path) => isSaveFile(path) && !listed.has(foldPath(path)));
    return [...files, ...untouched.map((path) => [{ path, contents: undefined, writer: "", savedAt: 0 }])];
  }

  /** What to lay over the game's own files. A change whose original has been replaced becomes an earlier version. */
  async readCard(): Promise<CardOverlay> {
    const files = await readVersions(this.keys.keys);
    dropVersions(
      this.key,
      files.flatMap((versions) => versions.slice(VERSIONS_KEPT)),
    );
    const outdated: SaveWrite[] = [];
    const card = new Map<string, Uint8Array | null>();
    for (const [version] of files) {
      const { path, contents, original, savedAt } = version;
      this.latestSavedAt = Math.max(this.latestSavedAt, savedAt);
      this.newest.set(foldPath(path), version);
      if (contents === undefined) continue;
      if (this.shipped.outdates(path, original)) outdated.push([path, undefined]);
      else card.set(path, contents);
      if (original === undefined) this.hold(version);
    }
    if (outdated.length > 0) await this.write(outdated, true);
    else if (files.some(([{ original }]) => original === undefined)) await flushVersions().catch(() => {});
    return this.shipped.withOriginals(card);
  }

  /** The writes that give the game a fresh start, even if it came with a save. */
  async erasure(): Promise<SaveWrite[]> {
    const files = await this.listFiles();
    return files.flatMap(([{ path, contents }]): SaveWrite[] => {
      const fresh = isSaveFile(path) && this.shipped.originalAt(path) ? null : undefined;
      return contents === fresh ? [] : [[path, fresh]];
    });
  }

  /** `branched` starts a new stretch of play, which leaves the versions so far as they are. */
  async write(writes: readonly SaveWrite[], branched: boolean): Promise<void> {
    if (branched) this.writer = randomName();
    // A clock that is set back must not make a new save look old.
    const savedAt = Math.max(Date.now(), this.latestSavedAt + 1);
    this.latestSavedAt = savedAt;
    for (const [path, write] of writes) {
      const contents = write && applyWrite(this.newest.get(foldPath(path))?.contents, write);
      this.hold({ path, contents, writer: this.writer, savedAt });
    }
    this.changed();
    // The browser stores a large file whole, so its patches wait their turn and go together.
    const earlier = this.flushing;
    if (earlier && writes.every(([, write]) => write && "parts" in write)) {
      await earlier;
      if (this.flushing !== earlier) return;
    }
    this.flushing = flushVersions().then(
      () => this.announce(),
      (error) => this.listener.onRefusal(error),
    );
    await this.flushing;
  }

  close(): void {
    this.otherTabs.onmessage = null;
    this.otherTabs.close();
  }

  private hold(version: SaveVersion): void {
    const key = foldPath(version.path);
    const kept = version.contents ? this.newest.get(key)?.original : undefined;
    const noted = { ...version, original: this.shipped.originalAt(key) || (isSaveFile(key) && kept) || "" };
    this.newest.set(key, noted);
    holdVersion(this.key, noted);
  }

  private announce(): void {
    if (this.otherTabs.onmessage) this.otherTabs.postMessage(PAGE);
  }
}

function randomName(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
