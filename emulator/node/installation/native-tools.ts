// Loaded when first used, and by require: an import would scan their CommonJS for exports first, for 30 ms each.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

export function loadSharp(): typeof import("sharp").default {
  return require("sharp");
}

export function loadEsbuild(): typeof import("esbuild") {
  return require("esbuild");
}
