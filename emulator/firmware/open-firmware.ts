import { overlayCard } from "../board/card.ts";
import type { FirmwareBundle } from "../board/game-bundle.ts";
import type { Game } from "../board/machine.ts";
import { placeFiles } from "./card/place-files.ts";
import { SdCard } from "./card/sd-card.ts";
import { FirmwareMachine } from "./firmware-machine.ts";

export function openFirmware(bundle: FirmwareBundle): Game {
  const files = placeFiles(bundle.files, (card) => new FirmwareMachine(bundle, card));
  return {
    name: bundle.name,
    start: (options) => new FirmwareMachine(bundle, new SdCard(overlayCard(files, options?.card)), options),
  };
}
