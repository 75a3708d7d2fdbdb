import { messageOf } from "../../board/errors.ts";
import { refuseHugeArrays } from "../../playback/array-guard.ts";
import type { Commands, PlayCommands, Report, Request } from "./protocol.ts";

/** It comes with the first message. A cart that calls `postMessage` does not reach it. */
let page: MessagePort;

export function report(message: Report): void {
  page.postMessage(message);
}

/** Answers the page's requests, in order. */
export function serve(commands: PlayCommands & Partial<Commands>): void {
  refuseHugeArrays();
  let previous = Promise.resolve();
  const answer = async ({ id, name, values }: Request): Promise<void> => {
    try {
      report({ type: "reply", id, result: await Reflect.apply(commands[name] as () => unknown, commands, values) });
    } catch (error) {
      report({ type: "reply", id, error: messageOf(error) });
    }
  };
  addEventListener("message", ({ ports }) => {
    [page] = ports;
    page.onmessage = ({ data }) => {
      previous = previous.then(() => answer(data));
    };
  });
}
