import { reviveError } from "../../board/errors.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import { loadTarget, type TargetOptions } from "../debugging/load-target.ts";
import { profileJson, profileText } from "../debugging/profile-report.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { type GameLocation, gameLabel } from "../loading/locate-game.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import { log } from "../terminal/log.ts";
import { exitOnSignals } from "../terminal/signals.ts";
import type { ProfileJob, ProfileResult } from "./profile.worker.ts";

export interface ProfileOptions extends TargetOptions {
  output?: string;
  json?: boolean;
}

export async function profile(argument: string, options: ProfileOptions): Promise<void> {
  exitOnSignals();
  const { output, json } = options;
  const { location, ...target } = await loadTarget(argument, options);
  const pool = new SupervisedPool<ProfileJob, ProfileResult, string>("profile");
  try {
    const job = { ...target, bundle: await loadWithLines(location), wantsCpuProfile: output !== undefined };
    const onNote = (warning: string): void => log(`warning: ${warning}`, "yellow", process.stderr);
    const { report, cpuProfile, failure } = await pool.run(job, { name: gameLabel(location), onNote });
    if (json) process.stdout.write(`${JSON.stringify(profileJson(report))}\n`);
    else log(profileText(report));
    if (output && cpuProfile) {
      writeAtomically(output, cpuProfile);
      if (!json) log(`\nWrote ${output}, which Chrome's Performance panel, VS Code and speedscope open.`);
    }
    if (failure) throw reviveError(failure);
  } finally {
    await pool.close();
  }
}

/** A bundled cart comes prebuilt without its source map, so it is built again. */
function loadWithLines(location: GameLocation): Promise<GameBundle> {
  return loadBundle({ ...location, bundled: false });
}
