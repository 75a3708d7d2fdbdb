// The type of "#compiled-console", which `scripts/build/compiled-console.ts` writes.
import type { CompiledModel } from "./link-model.ts";

/** Its root is a `MetaConsole`. Undefined only in the console from which it is made. */
export declare const COMPILED_CONSOLE: CompiledModel | undefined;
