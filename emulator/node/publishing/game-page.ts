import { deflateRawSync } from "node:zlib";
import type { GameBundle } from "../../board/game-bundle.ts";
import { GAME_ELEMENT_ID, packBundle } from "../../formats/packed-bundle.ts";
import { escapeMarkup } from "../../snapshot/reports/markup.ts";

/** The page may run its own code, and fetch nothing. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; style-src 'unsafe-inline'; img-src data:";

/**
 * The player's script is packed as digits of this base, seven for each six bytes, which takes an eighth less room than
 * base64. The digits are ASCII, so the page reads alike in whatever character set a server claims for it.
 */
const BASE = 116;
/** They leave out what HTML, a change of line ends or a terminal would act on. */
const DIGITS = Array.from({ length: 127 }, (_, index) => String.fromCharCode(index + 1))
  .filter((character) => !"\n\r\x1b<".includes(character))
  .slice(-BASE);
const [BLOCK_BYTES, BLOCK_DIGITS] = [6, 7];

/** One self-contained page. `player` is the script that plays the bundle's kind of game. */
export function formatGamePage(bundle: GameBundle, player: Uint8Array, seed?: number): string {
  const game = deflateRawSync(packBundle(bundle), { level: 9 }).toString("base64");
  const script = deflateRawSync(player, { level: 9, memLevel: 9 });
  const digits = toDigits(script);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="${POLICY}">
<title>${asAscii(escapeMarkup(bundle.name))}</title>
<link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; }
gbmeta-player-view { position: fixed; inset: 0; aspect-ratio: auto; background: var(--page); }
</style>
<body>
<noscript>This game needs JavaScript.</noscript>
<script type="module">
// Keys that come while the player is being unpacked are passed on to it.
const keys = [];
onkeydown = onkeyup = (event) => keys.push(event);
const packed = document.getElementById("player")?.text ?? "";
try {
  const values = [];
  ${JSON.stringify(DIGITS.join(""))}.split("").forEach((digit, value) => (values[digit.charCodeAt()] = value));
  const bytes = new Uint8Array(${script.length});
  for (let at = 0, end = 0; at < packed.length; ) {
    let block = 0;
    for (let i = 0; i < ${BLOCK_DIGITS}; i++) block = block * ${BASE} + values[packed.charCodeAt(at++)];
    for (let i = 0; i < ${BLOCK_BYTES}; i++, block = Math.floor(block / 256)) bytes[end++] = block % 256;
  }
  if (packed.length !== ${digits.length}) throw "its file is cut short or has been changed. Fetch or upload it again.";
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  const text = await new Response(inflated).text();
  document.head.append(Object.assign(document.createElement("script"), { text }));
} catch (error) {
  document.body.append(Object.assign(document.createElement("p"), { role: "alert", textContent: "This game cannot start: " + error }));
}
onkeydown = onkeyup = null;
for (const event of keys) document.body.dispatchEvent(new KeyboardEvent(event.type, event));
</script>
<script type="text/plain" id="${GAME_ELEMENT_ID}" data-seed="${seed ?? ""}">${game}</script>
<script type="text/plain" id="player">${digits}</script>
</html>
`;
}

function toDigits(bytes: Buffer): string {
  const padded = Buffer.concat([bytes, Buffer.alloc(BLOCK_BYTES)]);
  let text = "";
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
    const block = padded.readUIntLE(at, BLOCK_BYTES);
    let digits = "";
    for (let rest = block; digits.length < BLOCK_DIGITS; rest = Math.floor(rest / BASE))
      digits = DIGITS[rest % BASE] + digits;
    text += digits;
  }
  return text;
}

function asAscii(markup: string): string {
  return markup.replace(/[^ -~]/gu, (character) => `&#${character.codePointAt(0)};`);
}
