import { deflateRawSync } from "node:zlib";
import type { ZopfliOptions } from "@gfx/zopfli";
import type { GameBundle } from "../../board/game-bundle.ts";
import { GAME_ELEMENT_ID, packBundle } from "../../formats/packed-bundle.ts";
import { escapeMarkup } from "../../snapshot/reports/markup.ts";
import { loadEsbuild } from "../installation/native-tools.ts";
import { digitReader, toDigits } from "./digits.ts";

/** The page may run its own code, and fetch nothing. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; style-src 'unsafe-inline'; img-src data:";

/** Zopfli's own limit of 15 blocks takes four times as long, for 50 bytes. */
const PLAYER_EFFORT = { numiterations: 2, blocksplittingmax: 8 };
/** Looking for a place to split even a small cart takes most of a second. */
const CART_EFFORT = { numiterations: 2, blocksplitting: false };
/** A larger cart is better served by zlib's blocks than by Zopfli's one. */
const MAX_ONE_BLOCK_BYTES = 32 * 1024;

/**
 * One self-contained page. `player` is the script that plays the bundle's kind of game. A cart's page is small, so only
 * there are the last few percent worth their third of a second.
 */
export async function formatGamePage(bundle: GameBundle, player: Uint8Array, seed?: number): Promise<string> {
  const isCart = bundle.kind === "cart";
  const packed = packBundle(bundle);
  const game = await deflate(packed, isCart && packed.length <= MAX_ONE_BLOCK_BYTES ? CART_EFFORT : undefined);
  const script = await deflate(player, isCart ? PLAYER_EFFORT : undefined);
  const digits = toDigits(script);
  const loader = formatLoader(script.length, digits.length);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="${POLICY}">
<title>${asAscii(escapeMarkup(bundle.name))}</title>
<link rel="icon" href="data:,">
<style>:root{color-scheme:light dark}gbmeta-player-view{position:fixed;inset:0;aspect-ratio:auto;background:var(--page)}</style>
<body>
<noscript>This game needs JavaScript.</noscript>
<script type="module">${isCart ? await minify(loader) : loader}</script>
<script type="text/plain" id="${GAME_ELEMENT_ID}" data-seed="${seed ?? ""}">${Buffer.from(game).toString("base64")}</script>
<script type="text/plain" id="player">${digits}</script>
</html>
`;
}

/** The script that unpacks the player. Keys that come meanwhile are passed on to it. */
function formatLoader(byteCount: number, digitCount: number): string {
  return `const keys = [];
onkeydown = onkeyup = (event) => keys.push(event);
const packed = document.getElementById("player")?.text ?? "";
try {
${digitReader(byteCount)}
  if (packed.length !== ${digitCount}) throw "its file is cut short or has been changed. Fetch or upload it again.";
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  const text = await new Response(inflated).text();
  document.head.append(Object.assign(document.createElement("script"), { text }));
} catch (error) {
  document.body.append(Object.assign(document.createElement("p"), { role: "alert", textContent: "This game cannot start: " + error }));
}
onkeydown = onkeyup = null;
for (const event of keys) document.body.dispatchEvent(new KeyboardEvent(event.type, event));
`;
}

async function minify(script: string): Promise<string> {
  return (await loadEsbuild().transform(script, { minify: true, format: "esm", target: "es2022" })).code;
}

/** With an `effort`, Zopfli makes about 4% less than zlib's best. */
async function deflate(bytes: Uint8Array, effort?: ZopfliOptions): Promise<Uint8Array> {
  if (effort === undefined) return deflateRawSync(bytes, { level: 9 });
  const { deflateAsync } = await import("@gfx/zopfli");
  return deflateAsync(bytes, effort);
}

function asAscii(markup: string): string {
  return markup.replace(/[^ -~]/gu, (character) => `&#${character.codePointAt(0)};`);
}
