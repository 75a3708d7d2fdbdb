import { counted, grouped } from "../../board/wording.ts";
import { log } from "../terminal/log.ts";
import { percent } from "../terminal/table.ts";
import { ScenarioFile } from "../testing/scenario-file.ts";
import type { Exploration } from "./explore-game.ts";

const MAX_LISTED_FUNCTIONS = 30;

export const NOT_FULLY_SHRUNK: string = "Time ran out while shrinking, so it may hold presses that do not matter.";

export function logExploration(result: Exploration): void {
  const { frames, instructionsReached, instructionsKept, scenarios, contactSheet, findings, unreached = [] } = result;
  log(`Played ${grouped(frames)} frames, and reached ${grouped(instructionsReached)} instructions.`);
  if (unreached.length > 0) log(`\n${counted(unreached.length, "function")} never ran:`);
  for (const { name, file, line } of unreached.slice(0, MAX_LISTED_FUNCTIONS))
    log(`  ${name}${file ? ` (${file}:${line})` : ""}`);
  if (unreached.length > MAX_LISTED_FUNCTIONS)
    log(`  and ${unreached.length - MAX_LISTED_FUNCTIONS} more, which --json lists`);
  for (const { message, scenario, isShrunk } of findings) {
    log(`\n${message}`, "red");
    log(`To see it: ${new ScenarioFile(scenario).playCommand}${isShrunk ? "" : `\n${NOT_FULLY_SHRUNK}`}`);
  }
  if (contactSheet) {
    log(
      `\nWrote a suite of ${counted(scenarios.length, "scenario")}, which runs ${percent(instructionsKept, instructionsReached)} of what was reached.`,
    );
    log(`Its baselines take the game to be right as it is: look over ${contactSheet} before you commit them.`);
  } else log("\nWrote no suite, since the game did not get through a frame.");
  if (findings.length === 0) log("No findings.", "green");
  else log(`${counted(findings.length, "finding")}, each with a scenario that fails until it is fixed.`, "red");
}
