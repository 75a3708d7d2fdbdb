/** Of a frame that prints more, the end is kept. As much again is shown of the frames before it. */
export const MAX_FRAME_CHARACTERS: number = 20_000;
const MAX_KEPT_CHARACTERS = 8_000_000;

export interface LogExcerpt {
  /** What the frame printed. */
  latest: string;
  /** The end of what the frames before it printed. */
  earlier: string;
  /** Whether there was more before that. */
  cut: boolean;
}

/** What a game has printed and warned of, by frame, so that it can be read as it stood at any of them. */
export class GameLog {
  /** Item 0 is the game's start. */
  private readonly printed: (string | undefined)[] = [];
  /** Each with the first frame that raised it. */
  private readonly warnings = new Map<string, number>();
  private keptCharacters = 0;
  /** The frames before this one have had their text dropped to make room. */
  private firstKept = 0;

  /** `first` replaces what an earlier run of that frame printed. */
  print(frame: number, text: string, first: boolean): void {
    this.keep(frame, ((first ? "" : (this.printed[frame] ?? "")) + text).slice(-MAX_FRAME_CHARACTERS));
    this.firstKept = Math.min(this.firstKept, frame);
    while (this.keptCharacters > MAX_KEPT_CHARACTERS) this.keep(this.firstKept++, undefined);
  }

  warn(frame: number, message: string): void {
    this.warnings.set(message, Math.min(frame, this.warnings.get(message) ?? frame));
  }

  /** Forgets `frame` and all after it. */
  dropFrom(frame: number): void {
    while (this.printed.length > frame) this.keptCharacters -= this.printed.pop()?.length ?? 0;
    this.firstKept = Math.min(this.firstKept, frame);
    for (const [message, from] of this.warnings) if (from >= frame) this.warnings.delete(message);
  }

  warningsUpTo(frame: number): string[] {
    const raised = [...this.warnings].filter(([, from]) => from <= frame);
    return raised.sort(([, one], [, other]) => one - other).map(([message]) => message);
  }

  printedUpTo(frame: number): LogExcerpt {
    let earlier = "";
    for (let from = frame - 1; from >= this.firstKept && earlier.length <= MAX_FRAME_CHARACTERS; from--) {
      earlier = (this.printed[from] ?? "") + earlier;
    }
    const cut = this.firstKept > 0 || earlier.length > MAX_FRAME_CHARACTERS;
    return { latest: this.printed[frame] ?? "", earlier: earlier.slice(-MAX_FRAME_CHARACTERS), cut };
  }

  private keep(frame: number, text: string | undefined): void {
    this.keptCharacters += (text?.length ?? 0) - (this.printed[frame]?.length ?? 0);
    this.printed[frame] = text;
  }
}
