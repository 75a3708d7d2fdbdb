import { deflateRawSync } from "node:zlib";
import type { GameBundle } from "../board/game-bundle.ts";
import { GAME_ELEMENT_ID, packBundle } from "../playback/packed-bundle.ts";

/** The page may run its own code, and fetch nothing. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; style-src 'unsafe-inline'; img-src data:";

/** One self-contained page. `player` is the script that plays the bundle's kind of game. */
export function formatGamePage(bundle: GameBundle, player: Uint8Array, seed?: number): string {
  const game = Buffer.from(packBundle(bundle, { compress: true })).toString("base64");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="${POLICY}">
<title>${escapeMarkup(bundle.name)}</title>
<link rel="icon" href="data:,">
<style>:root{color-scheme:light dark}body{margin:0}body>gbmeta-player-view{position:fixed;inset:0;aspect-ratio:auto;background:var(--page)}</style>
<body>
<noscript>This game needs JavaScript.</noscript>
<script type="text/plain" id="${GAME_ELEMENT_ID}" data-seed="${seed ?? ""}">${game}</script>
<script type="module">
const packed = Uint8Array.from(atob("${deflateRawSync(player, { level: 9 }).toString("base64")}"), (byte) => byte.charCodeAt());
const text = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate-raw"))).text();
document.head.append(Object.assign(document.createElement("script"), { text }));
</script>
</html>
`;
}

function escapeMarkup(text: string): string {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}
