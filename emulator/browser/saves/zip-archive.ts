import { zipSync } from "fflate";
import { listZip } from "../../firmware/loading/zip.ts";
import type { Archive } from "./import-saves.ts";

export const zipArchive: Archive = {
  pack: (files) => zipSync(Object.fromEntries(files)),
  list: listZip,
};
