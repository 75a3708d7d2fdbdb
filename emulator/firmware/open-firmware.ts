import { overlayCard } from "../board/card.ts";
import type { FirmwareBundle } from "../board/game-bundle.ts";
import type { Game } from "../board/machine.ts";
import { GameCard } from "./card/game-card.ts";
import { FirmwareMachine } from "./firmware-machine.ts";

export function openFirmware(bundle: FirmwareBundle): Game {
  return {
    name: bundle.name,
    start(options) {
      const files = overlayCard(bundle.files, options?.card);
      return new FirmwareMachine({ ...bundle, files }, new GameCard(bundle.files, options?.card), options);
    },
  };
}
