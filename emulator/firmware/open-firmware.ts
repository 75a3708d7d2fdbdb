import { overlayCard } from "../board/card.ts";
import type { FirmwareBundle } from "../board/game-bundle.ts";
import type { Game } from "../board/machine.ts";
import { placeFiles } from "./card/place-files.ts";
import { SdCard } from "./card/sd-card.ts";
import { FirmwareMachine } from "./firmware-machine.ts";

export function openFirmware(bundle: FirmwareBundle): Game {
  const placed = placeFiles(bundle.files, (card) => new FirmwareMachine(bundle, card));
  return {
    name: bundle.name,
    start(options) {
      const files = overlayCard(placed, options?.card);
      return new FirmwareMachine({ ...bundle, files }, new SdCard(files), options);
    },
  };
}
