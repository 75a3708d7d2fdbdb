import type { CartBundle } from "../../board/game-bundle.ts";
import { openCart } from "../../cart/open-cart.ts";
import { serveJobs } from "../supervision/serve-jobs.ts";

serveJobs<CartBundle, void>((bundle, { start }) => void start(openCart(bundle)));
