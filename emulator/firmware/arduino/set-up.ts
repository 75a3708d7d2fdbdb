// The console takes plain facts: which files are on its card, and whether its USB cable is in. Neither can be read from
// a program, so their defaults are found by a trial: the program starts unseen, with an empty card.
//
// A trial borrows the console that is about to run the program, if there is one. The engine then keeps the code that it
// has optimised, and makes faster code of an emulator that it has only ever seen one of.
import { CYCLES_PER_MS } from "../../board/clock.ts";
import type { UsbCable } from "../../board/machine.ts";
import { RAM_BYTES, RAM_START } from "../bus/memory.ts";
import { SdCard } from "../card/sd-card.ts";
import { MetaConsole } from "../console/meta-console.ts";
import type { RegionStore } from "../cpu/processor.ts";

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
  private readonly folders = new Map<UsbCable, string>();

  constructor(
    private readonly image: Uint8Array,
    private readonly regions: RegionStore,
  ) {}

  /** `lender` has an empty card, and has not been switched on. */
  usb(lender?: MetaConsole): UsbCable {
    this.cable ??= this.tryOut(findCable, "in", lender);
    return this.cable;
  }

  /** The name of the game's folder is compiled into it, and shows when it makes that folder. "" if it makes none. */
  folderWith(cable: UsbCable, lender?: MetaConsole): string {
    const folder = this.folders.get(cable) ?? this.tryOut(findFolder, cable, lender);
    this.folders.set(cable, folder);
    return folder;
  }

  private tryOut<Guess>(
    find: (trial: Trial) => Guess,
    cable: UsbCable,
    lender = new MetaConsole(new SdCard(), {}),
  ): Guess {
    return lender.lend(() => {
      lender.board.computer.state.isPluggedIn = cable === "in";
      lender.switchOn(this.image, false);
      lender.processor.shareCode(this.regions);
      return find(new Trial(lender));
    });
  }
}

function findCable(trial: Trial): UsbCable {
  const { board, card } = trial.console;
  const { computer, chip } = board;
  const isCrowded = (): boolean => chip.usb.highestAddress >= CROWDED_FROM;
  const hasNoUseForUsb = (): boolean => trial.reads > 1 || (!card.state.idle && chip.usb.highestAddress === 0);
  trial.playUntil(() => isCrowded() || computer.state.isConfigured || hasNoUseForUsb(), USB_MS);
  return isCrowded() ? "out" : "in";
}

function findFolder(trial: Trial): string {
  const { card } = trial.console;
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

/** A run with no button down. */
class Trial {
  reads = 0;

  constructor(readonly console: MetaConsole) {}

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
