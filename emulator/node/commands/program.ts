import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { frameCount, seed, wholeNumber } from "./option-values.ts";

const GAME = "a cart's file or folder, a .bin, a folder or .zip with a .bin, or a bundled cart's name";

/** The command line's grammar. Each command's code loads only when it runs, to keep start-up short. */
export function createProgram(): Command {
  const program = new Command("gbmeta").description(manifest.description).version(manifest.version).exitOverride();
  declarePlay(program);
  declareRun(program);
  return program;
}

function declarePlay(program: Command): void {
  program
    .command("play")
    .description("play a game in the browser, and reload it on save")
    .argument("[game]", `${GAME} (default: ./cart.ts, or else shading)`)
    .option(
      "--port <n>",
      "the port on loopback; 0 takes any free one (default: 7735 or the next free)",
      wholeNumber(0, 65535),
    )
    .option("--no-open", "print the URL without opening a browser")
    .action(async (game, options) => (await import("./play.ts")).play(game, options));
}

function declareRun(program: Command): void {
  program
    .command("run")
    .description("run a game headless, as fast as possible")
    .argument("<game>", GAME)
    .requiredOption("--frames <n>", "how many frames to run", frameCount)
    .option("--input <script>", 'buttons by frame, such as "10:a 20-40:right+up", or @file')
    .option("--seed <n>", "seed of the game's randomness", seed, 0)
    .option("--sd <dir>", "files to put in the card's root")
    .option("--save-dir <dir>", "keep what the game writes to its card here, and start from it")
    .option("--screenshot <file.png>", "save the last frame")
    .option("--scale <n>", "enlarge the screenshot or GIF", wholeNumber(1, 32), 1)
    .option("--gif <file>", "save every frame as an animation")
    .option("--wav <file>", "save the sound")
    .option("--dump-ram <file>", "save a compiled game's 32 KiB of RAM")
    .option("--cold-boot", "start a compiled game from power-on, with the logo and title screen")
    .option("--interpret", "run a compiled game without translation or idle skipping")
    .option("--json", "print the result as one JSON object")
    .action(async (game, options) => (await import("./run.ts")).run(game, options));
}
