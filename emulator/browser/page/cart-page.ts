import { showPage } from "./show-page.ts";

/** `cart.worker.ts`, which `gbmeta build` links for each cart. */
declare const CART_WORKER_SOURCE: string;

// A cart saves one file or two, so its page does without the code for zips.
void showPage({ workerSource: CART_WORKER_SOURCE });
