import { createServer, type Socket } from "node:net";
import { SCREEN_PIXELS } from "../../../core/screen.ts";
import type { ButtonMask } from "../../board/buttons.ts";
import { GameFailure, InputError } from "../../board/errors.ts";
import type { Game } from "../../board/machine.ts";
import { parseInputScript } from "../../playback/input-script.ts";
import { openGame } from "../../playback/open-game.ts";
import { PlanRunner } from "../../snapshot/plans/plan-runner.ts";
import { isScenarioPath } from "../../snapshot/scenario.ts";
import { type DebugRun, DebugSession } from "../debugging/debug-session.ts";
import { loadTarget, type Target, type TargetOptions } from "../debugging/load-target.ts";
import { ScreenPage } from "../debugging/screen-page.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { gameLabel } from "../loading/locate-game.ts";
import { readInput } from "../loading/read-input.ts";
import { listenOnLoopback } from "../server/loopback.ts";
import { log } from "../terminal/log.ts";

/** GDB opens with an acknowledgement, a packet or Ctrl-C, and no request of a browser can. */
const GDB_OPENINGS = "+-$\x03";

export interface DebugOptions extends TargetOptions {
  port?: number;
}

export async function debug(argument: string, options: DebugOptions): Promise<void> {
  const target = await loadTarget(argument, options);
  if (target.location.kind === "cart") {
    throw new InputError(
      `${gameLabel(target.location)} is a cart, and GDB is for compiled games. Use the browser's debugger with ` +
        "gbmeta play, or Node's with node --inspect-brk: see docs/debugging.md.",
    );
  }
  const game = await openGame(await loadBundle(target.location));
  const replay = isScenarioPath(argument) ? recordScenario(game, target) : scripted(target, options);
  if (options.port !== undefined) return serve(game, replay, options.port);
  if (process.stdin.isTTY) {
    throw new InputError(`This talks to GDB. In GDB, type: target remote | gbmeta debug ${argument}\nOr give --port.`);
  }
  // Ctrl-C in GDB's terminal may reach this process too. GDB passes it on as a request to stop.
  process.on("SIGINT", () => {});
  await new DebugSession(game, replay, process.stdin, process.stdout).ended;
  process.stdin.destroy();
}

function scripted({ seed, card, choices }: Target, { input = "", frames = 0 }: DebugOptions): DebugRun {
  const script = parseInputScript(readInput(input, "--input"));
  return { options: { seed, card, ...choices }, buttonsAt: (frame) => script.buttonsAt(frame), lastFrame: frames };
}

/** A scenario's steps decide its buttons as it goes, so it is played once. Of its restarts, the last is debugged. */
function recordScenario(game: Game, { plan, pictures, frameLimit, seed, card, choices }: Target): DebugRun {
  let inputs: ButtonMask[] = [];
  let options: DebugRun["options"] = {};
  let starts = 0;
  const start: Game["start"] = (given) => {
    [inputs, options] = [[], { seed, card: given?.card, ...choices }];
    starts++;
    return game.start(given);
  };
  const beforeFrame = (buttons: ButtonMask): void => void inputs.push(buttons);
  try {
    new PlanRunner({ ...game, start }, plan, {
      machine: { seed, card, ...choices, failOnFreeze: true },
      pictures,
      frameLimit,
      beforeFrame,
    }).play();
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
  }
  if (starts > 1)
    log(
      "The scenario restarts the game. This is its last start, with the saves from before.",
      "yellow",
      process.stderr,
    );
  return { options, buttonsAt: (frame) => inputs[frame - 1] ?? 0, lastFrame: inputs.length };
}

/** GDB and the page share the port. Each GDB that connects gets the game from its start, one at a time. */
async function serve(game: Game, replay: DebugRun, port: number): Promise<void> {
  let session: DebugSession | undefined;
  const page = new ScreenPage(
    () => session?.look() ?? { screen: new Uint16Array(SCREEN_PIXELS), status: "Waiting for GDB" },
  );
  const serveGdb = async (socket: Socket): Promise<void> => {
    if (!session) {
      session = new DebugSession(game, replay, socket, socket, page);
      socket.resume();
      await session.ended;
      session = undefined;
      page.refresh();
    }
    socket.end();
  };
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on("error", () => socket.destroy());
    socket.once("data", (first) => {
      socket.pause().unshift(first);
      if (GDB_OPENINGS.includes(String.fromCharCode(first[0]))) void serveGdb(socket);
      else page.server.emit("connection", socket.resume());
    });
  });
  const address = await listenOnLoopback(server, port);
  if (!address) throw new InputError(`Port ${port} is in use. Choose another with --port.`);
  log(`Waiting for GDB: target remote ${address}\nScreen and keys: http://${address}/`);
}
