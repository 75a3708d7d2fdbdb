import { CommanderError } from "commander";
import { createProgram } from "./commands/program.ts";

const EXIT_GAME_FAILED = 1;
const EXIT_UNUSABLE_INPUT = 2;

// A reader that has gone, as in `gbmeta test | head`, is no fault: the work finishes and keeps its exit status.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode ||= EXIT_UNUSABLE_INPUT;
  });
}

createProgram()
  .parseAsync()
  .catch((error: Error) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_UNUSABLE_INPUT;
      return;
    }
    process.stderr.write(`error: ${error.message}\n`);
    // By name, since each command is bundled with classes of its own.
    process.exitCode = error.name === "GameFailure" ? EXIT_GAME_FAILED : EXIT_UNUSABLE_INPUT;
  });
