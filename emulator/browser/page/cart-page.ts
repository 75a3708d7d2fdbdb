import workerSource from "../worker/cart.worker.ts?inline";
import { showPage } from "./show-page.ts";

showPage(workerSource);
