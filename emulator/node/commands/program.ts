import { Command, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import {
  folderName,
  frameCount,
  outputFile,
  path,
  seed,
  shard,
  shellCommand,
  shortcutNames,
  threadCount,
  wholeNumber,
} from "./option-values.ts";

const GAME = "a cart's file or folder, a .bin or .elf, a folder or .zip with one, or a bundled cart's name";
const HOME = "press Home too, which opens the system's menu in most compiled games";
const INPUT = 'buttons by frame, such as "10:a 20-40:right+up", or @file';

/** The command line's grammar. Each command's code loads only when it runs, to keep start-up short. */
export function createProgram(): Command {
  const program = new Command("gbmeta").description(manifest.description).version(manifest.version).exitOverride();
  declarePlay(program);
  declareRun(program);
  declareTest(program);
  declareDiff(program);
  declareExplore(program);
  declareFuzz(program);
  declareProfile(program);
  declareDebug(program);
  declareBuild(program);
  declareConvert(program);
  declareNew(program);
  declareInit(program);
  return program;
}

function folderOption(): Option {
  const meaning = "where on the card a compiled game's files go (default: the folder that it makes)";
  return new Option("--folder <name>", meaning).argParser(folderName);
}

function usbOption(): Option {
  const meaning = "a compiled game's USB cable (default: in, unless the game leaves too little RAM)";
  return new Option("--usb <cable>", meaning).choices(["in", "out"]);
}

function declarePlay(program: Command): void {
  program
    .command("play")
    .description("play a game in the browser, and reload it on save")
    .argument(
      "[game]",
      `${GAME}; or a scenario, to open where it fails (default: this folder's cart or sketch, or else shading)`,
    )
    .option(
      "--port <n>",
      "the port on loopback; 0 takes any free one (default: 7735 or the next free)",
      wholeNumber(0, 65535),
    )
    .option("--no-open", "print the URL without opening a browser")
    .option("--build <command>", "run this compiler first, and again whenever a source file is saved", shellCommand)
    .action(async (game, options) => (await import("./play.ts")).play(game, options));
}

function declareRun(program: Command): void {
  program
    .command("run")
    .description("run a game headless, as fast as possible")
    .argument("<game>", `${GAME}; or a scenario to play`, path)
    .option("--frames <n>", "how many frames to run (required, unless a scenario says)", frameCount)
    .option("--input <script>", INPUT)
    .option("--seed <n>", "seed of the game's randomness (default: the scenario's, or 0)", seed)
    .option("--sd <dir>", "files to put in the card's root", path)
    .addOption(folderOption())
    .addOption(usbOption())
    .option("--save-dir <dir>", "keep what the game writes to its card here, and start from it", path)
    .option("--screenshot <file.png>", "save the last frame", outputFile(".png"))
    .option("--scale <n>", "enlarge the screenshot or GIF", wholeNumber(1, 32), 1)
    .option("--gif <file>", "save every frame as an animation", outputFile(".gif"))
    .option("--wav <file>", "save the sound", outputFile(".wav"))
    .option("--dump-ram <file>", "save a compiled game's 32 KiB of RAM", path)
    .option("--cold-boot", "start a compiled game from power-on, with the logo and title screen")
    .option("--interpret", "run a compiled game in the reference interpreter, with no shortcuts")
    .option("--without <shortcuts>", "leave only these shortcuts off, such as waits,regions", shortcutNames)
    .option("--json", "print the result as one JSON object")
    .action(async (game, options) => (await import("./run.ts")).run(game, options));
}

function declareTest(program: Command): void {
  program
    .command("test")
    .description("run scenarios and compare their frames with the baselines")
    .argument("[paths...]", "*.scenario.json files, or folders to search (default: this folder)")
    .option("-u, --update", "write the baselines that differ, and remove those that are no longer named")
    .addOption(
      new Option(
        "--repair",
        "shift a recording whose game has gained or lost frames, if every baseline then matches",
      ).conflicts(["update", "watch"]),
    )
    .option("--shard <i/n>", "run only the i-th of n shares, for a CI matrix", shard)
    .option("--jobs <n>", "how many threads to use (default: one a core)", threadCount)
    .option("--junit <file>", "write the results as JUnit XML", outputFile(".xml"))
    .option("--report <dir>", "write the HTML report here, even if all pass (default: gbmeta-report, on failure)", path)
    .option("--coverage <file>", "write which lines and functions of the games ran, as LCOV", outputFile(".info"))
    .option("--watch", "run a scenario again whenever it, its game or its baselines change")
    .option(
      "--build <command>",
      "run this compiler first and, with --watch, whenever a source file is saved",
      shellCommand,
    )
    .action(async (paths, options) => (await import("./test.ts")).test(paths, options));
}

function declareDiff(program: Command): void {
  program
    .command("diff")
    .description("compare two PNGs, or run two games on one input and name the first frame that differs")
    .argument("<a>", `a PNG, or ${GAME}`, path)
    .argument("<b>", "another of the same kind", path)
    .option("--frames <n>", "how many frames to compare (default: 1000, or to the end of the input)", frameCount)
    .option("--input <script>", INPUT)
    .option("--seed <n>", "seed of the games' randomness", seed, 0)
    .option("--sd <dir>", "files to put in each card's root", path)
    .addOption(folderOption())
    .addOption(usbOption())
    .option("--report <dir>", "where to write the images that differ (default: gbmeta-report)", path)
    .action(async (a, b, options) => (await import("./diff.ts")).diff(a, b, options));
}

function declareExplore(program: Command): void {
  program
    .command("explore")
    .description("play a game unaided, and write a suite of scenarios and one for each bug found")
    .argument("<game>", `${GAME}; or a scenario, to start from its end`, path)
    .requiredOption("-o, --output <dir>", "the folder for the scenarios; nothing in it is replaced", path)
    .option("--frames <n>", "how many frames to play in all (default: 60000, or 300000 of a cart)", frameCount)
    .option("--seed <n>", "seed of the search, and of its first game; each new game adds one", seed, 0)
    .option(
      "--always <expression>",
      "a rule that must hold after every frame; may be repeated",
      (rule, rules: string[] = []) => [...rules, rule],
    )
    .option("--home", HOME)
    .option("--sd <dir>", "files to put in the card's root", path)
    .addOption(folderOption())
    .addOption(usbOption())
    .option("--jobs <n>", "how many threads to use (default: one a core)", threadCount)
    .option("--json", "print the result as one JSON object")
    .action(async (game, options) => (await import("./explore.ts")).explore(game, options));
}

function declareFuzz(program: Command): void {
  program
    .command("fuzz")
    .description("play random input, and write the shortest scenario for a crash or a hang")
    .argument("<game>", GAME, path)
    .option("--runs <n>", "how many games to play", frameCount, 100)
    .option("--frames <n>", "how many frames each lasts", wholeNumber(1, 100_000), 1000)
    .option("--seed <n>", "seed of the first run's input and game; each run adds one", seed, 0)
    .option("--sd <dir>", "files to put in the card's root", path)
    .addOption(folderOption())
    .addOption(usbOption())
    .option("--jobs <n>", "how many threads to use (default: one a core)", threadCount)
    .option("--home", HOME)
    .option("-o, --output <file>", "the scenario to write (default: fuzz-SEED.scenario.json)")
    .action(async (game, options) => (await import("./fuzz.ts")).fuzz(game, options));
}

function declareProfile(program: Command): void {
  takeTarget(
    program.command("profile"),
    "how many frames to run (default: the scenario's, or 250, or to the input's end)",
  )
    .description("show where a game's time and memory go, by function and by frame")
    .option("-o, --output <file.cpuprofile>", "save it for Chrome, VS Code or speedscope", outputFile(".cpuprofile"))
    .option("--json", "print the result as one JSON object")
    .action(async (game, options) => (await import("./profile.ts")).profile(game, options));
}

function declareDebug(program: Command): void {
  takeTarget(program.command("debug"), "stop once after this frame (default: at the scenario's end, or never)")
    .description("serve GDB for a compiled game, as in: target remote | gbmeta debug game.elf")
    .option(
      "--port <n>",
      "listen on loopback, with a page for the screen and keys; 0 takes any port",
      wholeNumber(0, 65535),
    )
    .action(async (game, options) => (await import("./debug.ts")).debug(game, options));
}

/** What `loadTarget` reads. */
function takeTarget(command: Command, frames: string): Command {
  return command
    .argument("<game>", `${GAME}; or a scenario to play`, path)
    .option("--frames <n>", frames, frameCount)
    .option("--input <script>", INPUT)
    .option("--seed <n>", "seed of the game's randomness (default: the scenario's, or 0)", seed)
    .option("--sd <dir>", "files to put in the card's root", path)
    .addOption(folderOption())
    .addOption(usbOption());
}

function declareBuild(program: Command): void {
  program
    .command("build")
    .description("make one web page that holds a game and plays it, even from file://")
    .argument("<game>", GAME, path)
    .option(
      "-o, --output <file.html>",
      "the page to write, or its folder (default: named after the game)",
      outputFile(".html"),
    )
    .option("--data <dir>", "a compiled game's card files, in place of those beside it", path)
    .option("--seed <n>", "seed of the game's randomness (default: a new one for each play)", seed)
    .addOption(folderOption())
    .addOption(usbOption())
    .action(async (game, options) => (await import("./build.ts")).build(game, options));
}

function declareNew(program: Command): void {
  program
    .command("new")
    .description("make a working cart project, with a scenario and a CI workflow")
    .argument("<dir>", "a new or empty folder", path)
    .action(async (folder) => (await import("./new.ts")).createProject(folder));
}

function declareInit(program: Command): void {
  program
    .command("init")
    .description("put an Arduino or PlatformIO project under test, with a suite and a CI workflow")
    .argument("[dir]", "the project's folder", path, ".")
    .option("--frames <n>", "how many frames to explore (default: about a minute's worth)", frameCount)
    .option("--seed <n>", "seed of the search and the game", seed)
    .option(
      "--sd <dir>",
      "files to put in the card's root (default: the project's binaries folder, if it has one)",
      path,
    )
    .option("--jobs <n>", "how many threads to use (default: one a core)", threadCount)
    .action(async (folder, options) => (await import("./init.ts")).init(folder, options));
}

function declareConvert(program: Command): void {
  program
    .command("convert")
    .description("write a picture, sprite, palette or font as TypeScript or C++, or a sound as a console's WAV")
    .argument("<file>", "PNG, BMP, GIF, Aseprite or its JSON; .gpl or .hex; BDF or BMFont; WAV, Ogg or MP3", path)
    .option("--frame <WxH>", "cut a sheet into frames of this size, such as 16x16")
    .option("--frame-loop <n>", "show each frame for this many game frames; 0 stays on one", wholeNumber(0, 255))
    .option("--transparent <colour>", "leave out this colour: ff00ff, or 0xf81f in RGB565")
    .option("--palette <palette>", "16 colours, written too: own, console, or those of a .gpl, a .hex or a picture")
    .addOption(
      new Option("--for <target>", "what will draw it (default: display, or index with --palette)").choices([
        "tft",
        "display",
        "index",
      ]),
    )
    .option("--font <WxH>", "take a picture for a grid of characters of this size")
    .option("--characters <text>", "the characters in a grid, or those to keep of another font")
    .option("--proportional", "make each character of a grid as wide as its dots")
    .option("--sample-rate <hz>", "for a game that sets SOUND_FREQ (default: 44100)", wholeNumber(1000, 192_000))
    .addOption(new Option("--lang <language>", "(default: by the output's extension, or ts)").choices(["ts", "cpp"]))
    .option("-o, --output <file>", "write here instead of to standard output")
    .action(async (file, options) => (await import("./convert.ts")).convert(file, options));
}
