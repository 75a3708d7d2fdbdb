import { dirname, resolve } from "node:path";
import { MAX_SCRIPT_MIB } from "../../playback/input-script.ts";
import { parseScenario } from "../../snapshot/parse-scenario.ts";
import { describeOrigin, type Origin, type Plan, planScenario } from "../../snapshot/plans/plan.ts";
import { baselineFolder, type Scenario } from "../../snapshot/scenario.ts";
import { reportName } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";
import { type GameLocation, locateGame } from "../loading/locate-game.ts";
import { inputFileOf, readInput } from "../loading/read-input.ts";

/** A scenario with its paths resolved and its input scripts read. */
export interface LoadedScenario {
  scenario: Scenario;
  plan: Plan;
  game: GameLocation;
  sd?: string;
  /** The file as it was read. */
  text: string;
}

/** A scenario on disk. */
export class ScenarioFile {
  readonly name: string;
  readonly baselines: string;
  /** The files and folders that its result depends on, as far as they are known. */
  readonly sources: Set<string>;
  /** Known once it has been read. */
  game: GameLocation | undefined;

  /** `draft` stands in for the file's text, to try a change before it is written. */
  constructor(
    readonly path: string,
    private readonly draft?: string,
  ) {
    this.name = reportName(path);
    this.baselines = baselineFolder(path);
    this.sources = new Set([path, this.baselines]);
  }

  /** The command that opens it in the player, quoted alike for every shell. */
  get playCommand(): string {
    const path = this.name.startsWith("-") ? `./${this.name}` : this.name;
    if (/^[\p{L}\p{N}_./:-]+$/u.test(path)) return `gbmeta play ${path}`;
    return `gbmeta play ${/["$`\\!]/.test(path) ? `'${path.replaceAll("'", "'\\''")}'` : `"${path}"`}`;
  }

  /** `scripts` stand in for input files, by their paths. */
  read(scripts?: ReadonlyMap<string, string>): LoadedScenario {
    const text = this.draft ?? readUserText(this.path, MAX_SCRIPT_MIB);
    const { scenario, lineOf } = parseScenario(text, this.name);
    const folder = dirname(this.path);
    const sd = scenario.sd && resolve(folder, portable(scenario.sd).trim());
    if (sd) this.sources.add(sd);
    const readInput = (input: string, origin: Origin): string =>
      scripts?.get(this.inputFileOf(input) ?? "") ?? this.readInput(input, origin);
    const plan = planScenario(scenario, { lineOf, readInput });
    this.game = this.locate(portable(scenario.game).trim(), folder);
    return { scenario, plan, sd, text, game: this.game };
  }

  /** The file that an `input` names with `@`, if it does. */
  inputFileOf(input: string = ""): string | undefined {
    return inputFileOf(portable(input), dirname(this.path));
  }

  private readInput(input: string, origin: Origin): string {
    const file = this.inputFileOf(input);
    if (file) this.sources.add(file);
    const place = origin.step === undefined ? '"input"' : describeOrigin(origin);
    return readInput(portable(input), `${place} of ${this.name}`, dirname(this.path));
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
