import type { Palette } from "../../../../core/pixels/palette.ts";

/** The expression for a palette. Its entries are marked as colours, so that `setColor` takes none for an index. */
export function paletteCode(palette: Palette): string {
  return `/* @__PURE__ */ ${JSON.stringify(Array.from(palette))}.map(gbmeta.asColor)`;
}
