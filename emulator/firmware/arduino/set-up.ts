// The console takes plain facts: which files are on its card, and whether its USB cable is in. Neither can be read from
// a program, so their defaults are found by a trial: the program starts on a console of its own, with an empty card.
import { CYCLES_PER_MS } from "../../board/clock.ts";
import type { UsbCable } from "../../board/machine.ts";
import { RAM_BYTES, RAM_START } from "../bus/memory.ts";
import { SdCard } from "../card/sd-card.ts";
import { MetaConsole } from "../console/meta-console.ts";

/**
 * The Arduino core takes about 600 bytes of heap when a computer configures it. A program whose data reaches this close
 * to the end of RAM may have no room for those and its stack, and then runs on a console only with the cable out.
 */
const CROWDED_FROM = RAM_START + RAM_BYTES - 3072;
/** The library makes the game's folder as soon as the card answers. This allows for doing something else first. */
const FOLDER_MS = 1000;
/** The core starts USB before `setup()`. This allows for slow constructors. */
const USB_MS = 1000;
/** A program that has not woken its card by now, or by this many button reads, is taken to have no use for it. */
const START_UP_MS = 10_000;
const START_UP_READS = 25;
const LOOK_EVERY_MS = 2;

export const CABLE_OUT_WARNING: string =
  "The game leaves so little RAM free that the USB cable was left out, so SerialUSB prints nothing. " +
  'Choose with --usb in or --usb out, or with "usb" in a scenario.';

/** What is guessed about one program. Each guess is made once, when it is first wanted. */
export class Guesses {
  private cable: UsbCable | undefined;
  /** The trial of the cable, which can go on to find the folder. */
  private trial: Trial | undefined;
  private readonly folders = new Map<UsbCable, string>();

  constructor(private readonly image: Uint8Array) {}

  get usb(): UsbCable {
    if (this.cable === undefined) {
      const trial = new Trial(this.image, "in");
      const { computer, chip } = trial.console.board;
      const isCrowded = (): boolean => chip.usb.highestAddress >= CROWDED_FROM;
      trial.playUntil(() => isCrowded() || computer.state.isConfigured || trial.reads > 1, USB_MS);
      this.cable = isCrowded() ? "out" : "in";
      this.trial = this.cable === "in" ? trial : undefined;
    }
    return this.cable;
  }

  /** The name of the game's folder is compiled into it, and shows when it makes that folder. "" if it makes none. */
  folderWith(cable: UsbCable): string {
    let folder = this.folders.get(cable);
    if (folder === undefined) {
      folder = findFolder((cable === "in" && this.trial) || new Trial(this.image, cable));
      this.folders.set(cable, folder);
    }
    return folder;
  }

  /** Call once no more guesses are wanted for now: a console takes megabytes. */
  endTrial(): void {
    this.trial = undefined;
  }
}

function findFolder(trial: Trial): string {
  const { card } = trial;
  let seenRevision = -1;
  let folder: string | undefined;
  const hasFolder = (): boolean => {
    if (card.revision !== seenRevision) [folder] = card.listFolders();
    seenRevision = card.revision;
    return folder !== undefined;
  };
  trial.playUntil(() => !card.state.idle || trial.reads > START_UP_READS, START_UP_MS);
  if (!card.state.idle) trial.playUntil(hasFolder, FOLDER_MS);
  return folder ?? "";
}

/** A run that nobody sees or hears, with no button down. */
class Trial {
  readonly card = new SdCard(new Map());
  readonly console: MetaConsole;
  reads = 0;

  constructor(image: Uint8Array, usb: UsbCable) {
    this.console = new MetaConsole(this.card, {});
    this.console.board.computer.state.isPluggedIn = usb === "in";
    this.console.switchOn(image, false);
  }

  /** Gives up after `ms` more, or if the program fails. */
  playUntil(isDone: () => boolean, ms: number): void {
    const { processor } = this.console;
    const endCycle = processor.cycles + ms * CYCLES_PER_MS;
    while (!isDone() && processor.cycles < endCycle) {
      const stop = this.console.run({ cycle: processor.cycles + LOOK_EVERY_MS * CYCLES_PER_MS });
      if (stop === "failure") return;
      if (stop === "buttons") this.reads++;
    }
  }
}
