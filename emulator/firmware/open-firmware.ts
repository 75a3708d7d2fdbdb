import type { FirmwareBundle } from "../board/game-bundle.ts";
import type { Game } from "../board/machine.ts";
import { FirmwareMachine } from "./firmware-machine.ts";

export function openFirmware(bundle: FirmwareBundle): Game {
  return {
    kind: "firmware",
    name: bundle.name,
    firmware: bundle,
    start: (options) => new FirmwareMachine(bundle, options),
  };
}
