/** How far back a text can be found that nobody was looking for when it was printed. */
const KEPT_CHARACTERS = 1 << 20;

/** Looks for texts in what a game prints, even across the pieces that it comes in. */
export class PrintedText {
  /** Each text that is looked for: true once found, and until then the end of the output that it could start in. */
  private readonly searches = new Map<string, string | true>();
  private kept = "";

  add(piece: string): void {
    this.kept += piece;
    if (this.kept.length > 2 * KEPT_CHARACTERS) this.kept = this.kept.slice(-KEPT_CHARACTERS);
    for (const [text, state] of this.searches) if (state !== true) this.search(text, state + piece);
  }

  clear(): void {
    this.kept = "";
    for (const text of this.searches.keys()) this.search(text, "");
  }

  lookFor(text: string): () => boolean {
    if (!this.searches.has(text)) this.search(text, this.kept);
    return () => this.searches.get(text) === true;
  }

  private search(text: string, output: string): void {
    this.searches.set(text, output.includes(text) || output.slice(-text.length));
  }
}
