import { MAX_FRAME_CHARACTERS } from "../../studio/game-log.ts";
import { report } from "../serve.ts";

/** A frame that hangs never gets to send anything later, so its first prints go at once. The rest go together. */
const PRINTS_SENT_AT_ONCE = 200;

/** Sends what a game prints to the page, without letting it flood the page. */
export class PrintRelay {
  private batch: { frame: number; prints: number; text: string } | undefined;

  print(text: string, frame: number): void {
    if (this.batch?.frame !== frame) {
      this.flush();
      this.batch = { frame, prints: 0, text: "" };
      queueMicrotask(() => this.flush());
    }
    const { batch } = this;
    if (batch.prints++ < PRINTS_SENT_AT_ONCE) {
      report({ type: "printed", frame, text: text.slice(-MAX_FRAME_CHARACTERS), first: batch.prints === 1 });
      return;
    }
    batch.text += text;
    if (batch.text.length > 2 * MAX_FRAME_CHARACTERS) batch.text = batch.text.slice(-MAX_FRAME_CHARACTERS);
  }

  private flush(): void {
    const { batch } = this;
    if (batch?.text) report({ type: "printed", frame: batch.frame, text: batch.text, first: false });
    this.batch = undefined;
  }
}
