import { deflateRawSync } from "node:zlib";
import type { GameBundle } from "../board/game-bundle.ts";
import { GAME_ELEMENT_ID, packBundle } from "../playback/packed-bundle.ts";
import { escapeMarkup } from "../snapshot/reports/markup.ts";

/** The page may run its own code, and fetch nothing. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; style-src 'unsafe-inline'; img-src data:";

const ZERO_DIGIT = "(".charCodeAt(0);

/** One self-contained page. `player` is the script that plays the bundle's kind of game. */
export function formatGamePage(bundle: GameBundle, player: Uint8Array, seed?: number): string {
  const game = deflateRawSync(packBundle(bundle), { level: 9 }).toString("base64");
  const script = deflateRawSync(player, { level: 9, memLevel: 9 });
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
<script type="text/plain" id="player">${toBase85(script)}</script>
<script type="module">
const groups = document.getElementById("player").text.replaceAll("!", "<").match(/.{5}/g);
const words = Uint32Array.from(groups, (group) => [...group].reduce((word, digit) => word * 85 + digit.charCodeAt() - ${ZERO_DIGIT}, 0));
const inflated = new Blob([words]).slice(0, ${script.length}).stream().pipeThrough(new DecompressionStream("deflate-raw"));
const text = await new Response(inflated).text();
document.head.append(Object.assign(document.createElement("script"), { text }));
</script>
</html>
`;
}

/** Five characters to four bytes, which is a sixteenth shorter than base64. `!` stands in for `<`. */
function toBase85(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  const digits = Buffer.alloc((padded.length / 4) * 5);
  for (let group = 0; group < padded.length / 4; group++) {
    let word = padded.readUInt32LE(group * 4);
    for (let place = 4; place >= 0; place--, word = Math.floor(word / 85))
      digits[group * 5 + place] = ZERO_DIGIT + (word % 85);
  }
  return digits.toString().replaceAll("<", "!");
}
