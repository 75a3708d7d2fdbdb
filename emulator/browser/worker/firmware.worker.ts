import { openFirmware } from "../../firmware/open-firmware.ts";
import { FrameLoop } from "./frame-loop.ts";
import { playCommands } from "./play-commands.ts";
import { serve } from "./serve.ts";

serve(playCommands(new FrameLoop(), openFirmware));
