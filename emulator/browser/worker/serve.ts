import { messageOf } from "../../board/errors.ts";
import { refuseHugeArrays } from "../../playback/array-guard.ts";
import type { Commands, PlayCommands, Report, Request } from "./protocol.ts";

export function report(message: Report): void {
  postMessage(message);
}

/** Answers the page's requests, in order. */
export function serve(commands: PlayCommands & Partial<Commands>): void {
  refuseHugeArrays();
  let previous = Promise.resolve();
  addEventListener("message", ({ data: { id, name, values } }: MessageEvent<Request>) => {
    previous = previous.then(async () => {
      try {
        report({ type: "reply", id, result: await Reflect.apply(commands[name] as () => unknown, commands, values) });
      } catch (error) {
        report({ type: "reply", id, error: messageOf(error) });
      }
    });
  });
}
