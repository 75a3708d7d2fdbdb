import { dirname, resolve } from "node:path";
import { MAX_SCRIPT_MIB } from "../../playback/input-script.ts";
import { parseScenario } from "../../snapshot/parse-scenario.ts";
import { baselineFolder, type Scenario } from "../../snapshot/scenario.ts";
import { reportName } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";
import { type GameLocation, locateGame } from "../loading/locate-game.ts";
import { inputFileOf, readInput } from "../loading/read-input.ts";

/** A scenario with its paths resolved and its input script read. */
export interface Plan {
  scenario: Scenario;
  game: GameLocation;
  input: string;
  sd?: string;
}

/** A scenario on disk. */
export class ScenarioFile {
  readonly name: string;
  readonly baselines: string;
  /** The files and folders that its result depends on, as far as they are known. */
  readonly sources: Set<string>;

  constructor(readonly path: string) {
    this.name = reportName(path);
    this.baselines = baselineFolder(path);
    this.sources = new Set([path, this.baselines]);
  }

  read(): Plan {
    const scenario = parseScenario(readUserText(this.path, MAX_SCRIPT_MIB), this.name);
    const folder = dirname(this.path);
    const script = portable(scenario.input ?? "");
    const sd = scenario.sd && resolve(folder, portable(scenario.sd).trim());
    for (const source of [inputFileOf(script, folder), sd]) if (source) this.sources.add(source);
    const input = readInput(script, `"input" of ${this.name}`, folder);
    return { scenario, sd, input, game: this.locate(portable(scenario.game).trim(), folder) };
  }

  private locate(game: string, folder: string): GameLocation {
    try {
      return locateGame(game, folder);
    } catch (error) {
      // A compiler may be about to write it.
      this.sources.add(resolve(folder, game));
      throw error;
    }
  }
}

/** A scenario written on Windows has to run on a Linux CI too. */
function portable(path: string): string {
  return path.replaceAll("\\", "/");
}
