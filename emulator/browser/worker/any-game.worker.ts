import { openGame } from "../../playback/open-game.ts";
import { playCommands } from "./play-commands.ts";
import { Runner } from "./runner.ts";
import { serve } from "./serve.ts";

serve(playCommands(new Runner(), openGame));
