import { identifyGame } from "../../playback/identify-game.ts";
import { openGame } from "../../playback/open-game.ts";
import { FrameLoop } from "./frame-loop.ts";
import { playCommands } from "./play-commands.ts";
import { serve } from "./serve.ts";

serve({ ...playCommands(new FrameLoop(), openGame), identify: identifyGame });
