import type { CartBundle } from "../board/game-bundle.ts";

/** Written out in its comment, Vite would take it for the source map of this very file. */
const DIRECTIVE = "sourceMappingURL";

/** The cart with its source map at the end of its code, where a debugger looks for it. */
export function withInlineSourceMap(bundle: CartBundle): CartBundle {
  const { code, sourceMap } = bundle;
  if (!sourceMap) return bundle;
  // btoa takes only Latin-1.
  const ascii = sourceMap.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return { ...bundle, code: `${code}\n//# ${DIRECTIVE}=data:application/json;base64,${btoa(ascii)}` };
}
