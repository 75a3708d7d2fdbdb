import type { CardFiles, CardOverlay } from "../../board/card.ts";
import { isWholeCard, layOutFiles } from "../../formats/card-layout.ts";
import { overlayShipped } from "../../formats/shipped-files.ts";
import { SdCard, type SdCardCheckpoint } from "./sd-card.ts";

/** Games make their folder as soon as the card answers. This allows for one that does something else first. */
const PROBE_MS = 1000;

/** Where the game's files are: not on the card yet, or in this folder, "" being the root. */
type Place = string | undefined;

export interface GameCardCheckpoint {
  place: Place;
  sd: SdCardCheckpoint;
}

/**
 * A card with the files that came with a game. The name of the game's folder is compiled into it, and only shows when
 * it makes that folder. So the files wait until the game wakes the card, and it has been watched on the empty one.
 */
export class GameCard {
  readonly sd: SdCard;
  private place: Place;

  constructor(
    private readonly files: CardFiles,
    private readonly overlay?: CardOverlay,
  ) {
    this.place = files.size === 0 || isWholeCard(files) ? "" : undefined;
    this.sd = new SdCard(this.filesAt(this.place));
  }

  get awaitsFiles(): boolean {
    return this.place === undefined;
  }

  /** All the files, as they lie for a game that has no folder. */
  get filesAtRoot(): CardFiles {
    return this.filesAt("");
  }

  /** `play` runs the game for a moment, and gives its ms unless it fails. Restore the card afterwards. */
  findGameFolder(play: () => number | undefined): string {
    const { sd } = this;
    // Meanwhile the card awaits nothing, or the next command would start another search.
    this.place = "";
    for (let elapsedMs = 0; elapsedMs < PROBE_MS; ) {
      const { revision } = sd;
      elapsedMs += play() ?? PROBE_MS;
      const [folder] = sd.revision === revision ? [] : sd.listFolders();
      if (folder !== undefined) return folder;
    }
    return "";
  }

  placeFiles(folder: string): void {
    this.layOutAt(folder);
  }

  /** As `SdCard.readFile`, which the bootloader may ask for before the game has woken the card. */
  readFile(path: string): Uint8Array | undefined {
    return (this.awaitsFiles ? new SdCard(this.filesAtRoot) : this.sd).readFile(path);
  }

  save(): GameCardCheckpoint {
    return { place: this.place, sd: this.sd.save() };
  }

  restore({ place, sd }: GameCardCheckpoint): void {
    if (place !== this.place) this.layOutAt(place);
    this.sd.restore(sd);
  }

  private layOutAt(place: Place): void {
    this.sd.format(this.filesAt(place));
    this.place = place;
  }

  private filesAt(place: Place): CardFiles {
    if (place === undefined) return new Map();
    return overlayShipped(layOutFiles(this.files, place), this.overlay);
  }
}
