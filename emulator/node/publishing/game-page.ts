import { deflateRawSync } from "node:zlib";
import type { GameBundle } from "../../board/game-bundle.ts";
import { GAME_ELEMENT_ID, packBundle } from "../../formats/packed-bundle.ts";
import { escapeMarkup } from "../../snapshot/reports/markup.ts";
import { digitReader, toDigits } from "./digits.ts";

/** The page may run its own code, and fetch nothing. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; style-src 'unsafe-inline'; img-src data:";

/** Zopfli's own limit of 15 takes four times as long, for 50 bytes. */
const MAX_BLOCKS = 8;

/**
 * One self-contained page. `player` is the script that plays the bundle's kind of game. Keys that come while it is
 * being unpacked are passed on to it.
 */
export async function formatGamePage(bundle: GameBundle, player: Uint8Array, seed?: number): Promise<string> {
  const game = deflate(packBundle(bundle)).toString("base64");
  const script = bundle.kind === "cart" ? await deflateHard(player) : deflate(player);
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
const keys = [];
onkeydown = onkeyup = (event) => keys.push(event);
const packed = document.getElementById("player")?.text ?? "";
try {
${digitReader(script.length)}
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

function deflate(bytes: Uint8Array): Buffer {
  return deflateRawSync(bytes, { level: 9 });
}

/** 4% less than zlib's best, for a third of a second. That counts only where the player is most of the page. */
async function deflateHard(bytes: Uint8Array): Promise<Uint8Array> {
  const { deflateAsync } = await import("@gfx/zopfli");
  return deflateAsync(bytes, { numiterations: 1, blocksplittingmax: MAX_BLOCKS });
}

function asAscii(markup: string): string {
  return markup.replace(/[^ -~]/gu, (character) => `&#${character.codePointAt(0)};`);
}
