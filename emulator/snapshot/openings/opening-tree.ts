import type { ButtonMask } from "../../board/buttons.ts";
import type { Activity, Checkpoint } from "../../board/machine.ts";

/** What all the trees of a game may hold. Once they are full they are cut back, and grow again. */
const MAX_BYTES = 64 << 20;
/** Thirteen minutes of play, so that one very long run does not fill them. */
const MAX_FRAMES = 20_000;
/** Estimates. */
const NODE_BYTES = 400;
const ANSWER_BYTES = 250;
const CHECKPOINT_BYTES = 400_000;

export type Output = readonly [listener: "onPrint" | "onWarning", text: string];

/** The end of a frame, which the same buttons from the same start always lead to. */
export interface TreeNode {
  readonly frame: number;
  readonly before?: TreeNode;
  /** Of the frame that ends here. */
  readonly buttons: ButtonMask;
  readonly durationMs: number;
  readonly output: readonly Output[];
  readonly activity?: Activity;
  readonly cardRevision: number;
  after?: TreeNode[];
  /** What runs have read from the machine here, by what they asked. */
  answers?: Map<string, unknown>;
  saved?: { checkpoint: Checkpoint; notes?: object };
}

/** Decides what is worth keeping. The second half of the room is only for what saves the most. */
export class TreeRoom {
  private bytes = 0;

  get isFull(): boolean {
    return this.bytes >= MAX_BYTES;
  }

  takesNode({ frame, output }: TreeNode): boolean {
    return (
      frame <= MAX_FRAMES &&
      this.take(
        output.reduce((sum, [, text]) => sum + 2 * text.length, NODE_BYTES),
        1,
      )
    );
  }

  takesAnswer(bytes: number): boolean {
    return this.take(ANSWER_BYTES + bytes, 1 / 2);
  }

  /** A fork is where two runs first had different buttons. */
  takesCheckpoint(isFork: boolean): boolean {
    return this.take(CHECKPOINT_BYTES, isFork ? 1 : 1 / 2);
  }

  private take(bytes: number, share: number): boolean {
    if (this.bytes >= share * MAX_BYTES) return false;
    this.bytes += bytes;
    return true;
  }
}
