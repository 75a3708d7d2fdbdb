import { relative } from "node:path";
import fc from "fast-check";
import sharp from "sharp";
import * as assert from "uvu/assert";
import { InputError } from "../../emulator/board/errors.ts";
import * as gbmeta from "../../emulator/cart/index.ts";
import { bundleCart } from "../../emulator/node/loading/bundle-cart.ts";
import { locateGame } from "../../emulator/node/loading/locate-game.ts";
import { gbmeta as runGbmeta } from "./cli.ts";
import { scratch } from "./scratch.ts";

/** A PNG whose pixels are 0xRRGGBBAA. */
export function png(width: number, height: number, colorAt: (x: number, y: number) => number) {
  const rgba = Buffer.alloc(width * height * 4);
  for (let i = 0; i < width * height; i++) rgba.writeUInt32BE(colorAt(i % width, Math.floor(i / width)) >>> 0, i * 4);
  return sharp(rgba, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();
}

/** A BMP with a 40-byte header. `table` is its palette or its masks. */
export function bmp({ width, height, depth, compression = 0, table = [] }, pixelsInHex: string) {
  const words = [
    0,
    0,
    54 + table.length * 4,
    40,
    width,
    height,
    1 | (depth << 16),
    compression,
    0,
    0,
    0,
    0,
    0,
    ...table,
  ];
  return Buffer.concat([
    Buffer.from("BM"),
    Buffer.from(Int32Array.from(words).buffer),
    Buffer.from(pixelsInHex.replaceAll(" ", ""), "hex"),
  ]);
}

/** The message of the `InputError` that `work` must end with. */
export async function refusal(work: Promise<unknown>) {
  const error = await work.then(
    () => undefined,
    (error) => error,
  );
  assert.instance(error, InputError);
  return error.message;
}

/** What a cart gets by importing `name` from among these files. */
export async function importAsset(name: string, files: Record<string, string | Uint8Array>, attributes = "") {
  const folder = scratch({ ...files, "cart.ts": `export * as asset from "./${name}" ${attributes};` });
  const { bundle, sources } = await bundleCart(locateGame(folder));
  const relatives = sources.map((path) => relative(folder, path)).sort();
  return { ...evaluate(bundle.code).asset, sources: relatives, warnings: bundle.warnings ?? [] };
}

/** The values in TypeScript that `convert` wrote. */
export function exportsOf(source: string) {
  const values = {};
  new Function("values", source.replace(/export const (\w+)/g, "const $1 = values.$1"))(values);
  return values;
}

/** Runs `gbmeta convert` among these files. */
export async function converted(args: string[], files: Record<string, string | Uint8Array>) {
  const cwd = scratch(files);
  const result = await runGbmeta(["convert", ...args], { cwd });
  return { ...result, cwd, exports: args.includes("cpp") ? undefined : exportsOf(result.stdout) };
}

/** One of these files with a few bytes changed, and now and then cut short. */
export function damaged(...files: Buffer[]) {
  const changes = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 2, 3, 8, 10, 32, 45, 57, 127, 255)), {
    maxLength: 3,
  });
  return fc.tuple(fc.constantFrom(...files), changes, fc.nat(4000)).map(([whole, edits, length]) => {
    const file = Buffer.from(whole);
    for (const [at, byte] of edits) file[at % file.length] = byte;
    return file.subarray(0, length);
  });
}

function evaluate(code: string) {
  return new Function(`return ${code}`)()({ ...globalThis, globalThis, Math, module: {}, require: () => gbmeta });
}
