import { zipArchive } from "../../formats/zip-archive.ts";
import workerSource from "../worker/firmware.worker.ts?inline";
import { showPage } from "./show-page.ts";

void showPage({ workerSource, archive: zipArchive });
