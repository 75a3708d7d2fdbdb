import { deflateRawSync } from "node:zlib";
import type { GameBundle } from "../../board/game-bundle.ts";
import { GAME_ELEMENT_ID, packBundle } from "../../formats/packed-bundle.ts";
import { escapeMarkup } from "../../snapshot/reports/markup.ts";

/** The page may run its own code, and fetch nothing. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; style-src 'unsafe-inline'; img-src data:";

/** What HTML, a change of line ends or a terminal would act on. These are moved out of ASCII, and masked back. */
const UNSAFE_SEPTETS = [..."\0\n\r\x1b<"].map((character) => character.charCodeAt(0));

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
<style>
:root { color-scheme: light dark; }
gbmeta-player-view { position: fixed; inset: 0; aspect-ratio: auto; background: var(--page); }
</style>
<body>
<noscript>This game needs JavaScript.</noscript>
<script type="text/plain" id="${GAME_ELEMENT_ID}" data-seed="${seed ?? ""}">${game}</script>
<script type="text/plain" id="player">${toSeptets(script)}</script>
<script type="module">
// Keys that come while the player is being unpacked are passed on to it.
const keys = [];
onkeydown = onkeyup = (event) => keys.push(event);
const bytes = new Uint8Array(${script.length});
let bits = 0, count = 0, end = 0;
for (const septet of document.getElementById("player").text) {
  bits = bits << 7 | septet.charCodeAt() & 127;
  if ((count += 7) >= 8) bytes[end++] = bits >> (count -= 8);
}
const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
const text = await new Response(inflated).text();
document.head.append(Object.assign(document.createElement("script"), { text }));
onkeydown = onkeyup = null;
for (const event of keys) document.body.dispatchEvent(new KeyboardEvent(event.type, event));
</script>
</html>
`;
}

/** Seven bits to a character, which takes a ninth less room than base64. */
function toSeptets(bytes: Uint8Array): string {
  let text = "";
  for (let bit = 0; bit < bytes.length * 8; bit += 7) {
    const pair = (bytes[bit >> 3] << 8) | (bytes[(bit >> 3) + 1] ?? 0);
    const septet = (pair >> (9 - (bit & 7))) & 0x7f;
    text += String.fromCharCode(UNSAFE_SEPTETS.includes(septet) ? septet + 0x100 : septet);
  }
  return text;
}
