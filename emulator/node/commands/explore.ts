import { type ExploreOptions, exploreGame } from "../exploring/explore-game.ts";
import { logExploration } from "../exploring/report.ts";
import { exitOnSignals } from "../terminal/signals.ts";

export async function explore(target: string, options: ExploreOptions & { json?: boolean }): Promise<void> {
  exitOnSignals();
  const result = await exploreGame(target, options);
  if (options.json) process.stdout.write(`${JSON.stringify(result, undefined, 2)}\n`);
  else logExploration(result);
  if (result.findings.length > 0) process.exitCode = 1;
}
