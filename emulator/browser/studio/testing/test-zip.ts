import { strToU8 } from "fflate";
import { DELETED_LIST, FOLDER_MARK, isFolderPath } from "../../../board/card.ts";
import type { Check } from "../../../formats/dev-protocol.ts";
import { zipArchive } from "../../../formats/zip-archive.ts";
import type { Recording } from "../../../playback/rewindable-run.ts";
import { recordedKeys } from "../../../snapshot/editing/recorded-steps.ts";
import { BASELINES_SUFFIX, baselineName, formatScenario, SCENARIO_SUFFIX } from "../../../snapshot/scenario.ts";
import { bytesOf } from "../../ui/files.ts";
import type { StudioGame } from "../games/studio-game.ts";
import { encodePng } from "../tools/png.ts";

export interface RecordedChecks {
  checks: readonly Check[];
  /** By each mark's name, or else its frame. */
  screens: ReadonlyMap<string | number, Uint16Array>;
  strict: boolean;
}

/** A scenario, its baselines and its card's starting state, with the game itself if that came from the user's disk. */
export async function zipTest(
  name: string,
  game: StudioGame,
  { seed, card, choices, inputs }: Recording,
  { checks, screens, strict }: RecordedChecks,
): Promise<Uint8Array> {
  const files: Record<string, Uint8Array> = {};
  for (const [snapshot, screen] of screens) {
    files[`${name}${BASELINES_SUFFIX}/${baselineName(snapshot)}`] = await bytesOf(encodePng(screen));
  }
  for (const [path, contents] of game.files ?? []) files[`${name}.game/${path}`] = contents;
  for (const [path, contents] of card) {
    if (contents) files[`${name}.sd/${path}${isFolderPath(path) ? FOLDER_MARK : ""}`] = contents;
  }
  const deleted = [...card].flatMap(([path, contents]) => (contents ? [] : `${path}\n`));
  if (deleted.length > 0) files[`${name}.sd/${DELETED_LIST}`] = strToU8(deleted.join(""));
  const scenario = formatScenario({
    game: game.files ? `./${name}.game/${game.scenarioGame}` : game.scenarioGame,
    seed,
    sd: card.size > 0 ? `./${name}.sd` : undefined,
    ...choices,
    strict,
    ...recordedKeys(inputs, checks),
  });
  return zipArchive.pack(new Map([...Object.entries(files), [name + SCENARIO_SUFFIX, strToU8(scenario)]]));
}
