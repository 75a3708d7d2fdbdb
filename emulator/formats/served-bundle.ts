import type { GameBundle, SourceFile } from "../board/game-bundle.ts";
import { packBundle, unpackBundle } from "./packed-bundle.ts";

/** The ELF file travels as one more file, under a path that no card can have. */
const ELF_PATH = ":elf";

interface Served {
  served?: { warning?: string; name?: string; sources: [string, SourceFile][] };
}

/** A game as the dev server sends it to its own page: with the symbols that `packBundle` leaves out. */
export function packServedBundle(bundle: GameBundle): Uint8Array {
  if (bundle.kind === "cart") return packBundle(bundle);
  const { symbols, symbolsWarning } = bundle;
  const whole: GameBundle & Served = {
    ...bundle,
    files: symbols ? new Map([...bundle.files, [ELF_PATH, symbols.bytes]]) : bundle.files,
    served: { warning: symbolsWarning, name: symbols?.name, sources: [...(symbols?.sources ?? [])] },
  };
  return packBundle(whole);
}

export function unpackServedBundle(packed: Uint8Array): GameBundle {
  const { served, ...bundle }: GameBundle & Served = unpackBundle(packed);
  if (bundle.kind === "cart" || !served) return bundle;
  const bytes = bundle.files.get(ELF_PATH);
  if (!bytes) return served.warning ? { ...bundle, symbolsWarning: served.warning } : bundle;
  const files = new Map([...bundle.files].filter(([path]) => path !== ELF_PATH));
  return { ...bundle, files, symbols: { name: served.name ?? "", bytes, sources: new Map(served.sources) } };
}
