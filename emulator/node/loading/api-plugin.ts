import type { Plugin } from "esbuild";
import { API_NAMES } from "./api-names.ts";

const API = "gbmeta";

/** Each name is taken once from the machine's copy of the API, and only if the cart uses it. */
const API_MODULE = [
  `const take = (name) => require("${API}")[name];`,
  ...API_NAMES.map((name) => `export const ${name} = /* @__PURE__ */ take("${name}");`),
].join("\n");

/** The names that a bundled cart may take from the API. Each stands in its code as a string, which no minifier changes. */
export function namesTakenBy(code: string): string[] {
  const strings = new Set(code.match(/(?<=")\w+(?=")/g));
  return API_NAMES.filter((name) => strings.has(name));
}

/** Tells esbuild what `"gbmeta"` exports, so that a misspelt import is an error rather than `undefined`. */
export const apiPlugin: Plugin = {
  name: "gbmeta-api",
  setup(build): void {
    build.onResolve({ filter: new RegExp(`^${API}$`) }, ({ namespace }) =>
      namespace !== API ? { path: "api", namespace: API } : { path: API, external: true },
    );
    build.onLoad({ filter: /./, namespace: API }, () => ({ contents: API_MODULE }));
  },
};
