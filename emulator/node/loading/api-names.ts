import * as gbmeta from "../../cart/index.ts";

/** What "gbmeta" exports. The build writes the list out, so that bundling a cart does not load the API itself. */
export const API_NAMES: string[] = Object.keys(gbmeta);
