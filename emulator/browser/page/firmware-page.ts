import workerSource from "../worker/firmware.worker.ts?inline";
import { showPage } from "./show-page.ts";

showPage(workerSource);
