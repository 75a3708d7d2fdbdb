import { InputError } from "../board/errors.ts";
import type { FirmwareBundle } from "../board/game-bundle.ts";
import type { Game } from "../board/machine.ts";

export function openFirmware(bundle: FirmwareBundle): Game {
  throw new InputError(`${bundle.name}: compiled games do not run yet.`);
}
