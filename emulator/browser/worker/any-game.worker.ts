import { openCart } from "../../cart/open-cart.ts";
import { openFirmware } from "../../firmware/open-firmware.ts";
import { identifyGame } from "../../playback/identify-game.ts";
import { FrameLoop } from "./frame-loop.ts";
import { playCommands } from "./play-commands.ts";
import { serve } from "./serve.ts";

// An embedded player is for playing, so it goes without the debugging that `openGame` adds.
serve({
  ...playCommands(new FrameLoop(), (bundle) => (bundle.kind === "cart" ? openCart(bundle) : openFirmware(bundle))),
  identify: identifyGame,
});
