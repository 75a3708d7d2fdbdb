import {
  type CardFollower,
  type CardOverlay,
  type CardWrite,
  foldPath,
  isCardName,
  isInFolder,
} from "../board/card.ts";

/**
 * A cart's folder: its name, with `_` for whatever a card cannot keep. But a card whose only save lies elsewhere was
 * made for this cart under an earlier name, as a test's is once the project's folder has been renamed.
 */
export function cartFolder(name: string, card: CardOverlay = new Map()): string {
  const saves = [...card].flatMap(([path, bytes]) => (bytes && /^([^/]+)\/save\.sav$/i.exec(path)?.[1]) || []);
  const own = isCardName(name) && !name.startsWith(".") ? name : name.replace(/[^\p{L}\p{N}]|^$/gu, "_");
  const hasOwn = [...card].some(([path, bytes]) => bytes && isInFolder(own, path));
  return saves.length === 1 && !hasOwn ? saves[0] : own;
}

/** The SD card as a cart sees it: names in any letter case, and relative paths from the cart's own folder. */
export class CartCard {
  revision = 0;
  private readonly written = new Map<string, () => Uint8Array>();

  constructor(
    readonly folder: string,
    private readonly files: CardOverlay = new Map(),
  ) {}

  /** The path from the card's root, spelt as the card already has it. */
  resolve(path: string): string {
    const fromRoot = path.startsWith("/") ? path.slice(1) : `${this.folder}/${path}`;
    const wanted = foldPath(fromRoot);
    // Later entries are laid over earlier ones.
    return [...this.files.keys()].findLast((name) => foldPath(name) === wanted) ?? fromRoot;
  }

  /** A file as it was when the cart started. */
  read(path: string): Uint8Array | undefined {
    return this.files.get(this.resolve(path)) ?? undefined;
  }

  /** `contents` is called only when the host asks for the changes, so a cart may save as often as it likes. */
  write(path: string, contents: () => Uint8Array): void {
    this.written.set(path, contents);
    this.revision++;
  }

  /** A cart's saves are whole after every frame. */
  follow(revisionTaken: number): CardFollower {
    const take = (): CardWrite[] => {
      const writes = revisionTaken === this.revision ? [] : [...this.readChanges()];
      revisionTaken = this.revision;
      return writes;
    };
    return { take, isAtRest: true, seal() {} };
  }

  readChanges(): CardOverlay {
    return new Map([...this.written].map(([path, contents]) => [this.resolve(path), contents()]));
  }
}
