import workerSource from "../worker/cart.worker.ts?inline";
import { showPage } from "./show-page.ts";

// A cart saves one file or two, so its page does without the code for zips.
void showPage({ workerSource });
