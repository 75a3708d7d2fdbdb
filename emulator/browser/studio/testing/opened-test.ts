import { strToU8 } from "fflate";
import { messageOf } from "../../../board/errors.ts";
import type { ReviewedFailure, TestChange, TestReview } from "../../../formats/dev-protocol.ts";
import type { Recording } from "../../../playback/rewindable-run.ts";
import { findDifference } from "../../../snapshot/difference.ts";
import { screenPicture } from "../../../snapshot/picture.ts";
import type { Player } from "../../player/player.ts";
import { Model } from "../../state/model.ts";
import type { ServedTest, StudioGame } from "../games/studio-game.ts";
import type { PlayRecorder } from "../play-recorder.ts";

export const VIEWS = ["Expected", "Actual", "Difference"] as const;
export type View = (typeof VIEWS)[number];

const fromBase64 = (text: string): Uint8Array => strToU8(atob(text), true);

/** What a test needs of the studio that shows it. */
interface TestStage {
  readonly player: Player;
  readonly game: StudioGame | undefined;
  readonly recorder: PlayRecorder;
  readonly frame: number;
  openRecording(recording: Recording, frame: number): Promise<void>;
}

/** The scenario that `gbmeta play` was started with: its verdict, and its play on the studio's timeline. */
export class OpenedTest extends Model {
  review: TestReview | undefined;
  /** What the last change came to. `lostRules` are those that it needs leave to drop. */
  outcome: { text: string; failed?: boolean; lostRules?: string[] } | undefined;
  private working = 0;
  /** The test's recording, with whatever has been played on from it. */
  private recorder: PlayRecorder | undefined;
  private shown: { view: View; screen?: Uint16Array } | undefined;

  constructor(
    private readonly studio: TestStage,
    private readonly served: ServedTest,
  ) {
    super();
  }

  get isBusy(): boolean {
    return this.working > 0;
  }

  /** False once the user has restarted the game, or loaded a state. */
  get isOnTimeline(): boolean {
    return this.recorder === this.studio.recorder;
  }

  /** Whether there is new play, or a new check, to save. */
  get isEdited(): boolean {
    const { recorder } = this.studio;
    return this.isOnTimeline && (recorder.branch !== undefined || recorder.checks.length > 0);
  }

  /** The wrong picture that the game is at, if it is at one. */
  get pictureInQuestion(): ReviewedFailure | undefined {
    const { frame, player, recorder } = this.studio;
    if (!this.isOnTimeline || frame > (recorder.branch ?? frame) || player.picture?.frame !== frame) return undefined;
    return this.review?.failures.find((failure) => failure.frame === frame && failure.accept);
  }

  get view(): View {
    const { shown } = this;
    return shown?.screen && shown.screen === this.studio.player.still ? shown.view : "Actual";
  }

  /** Runs the scenario, puts its play on the timeline, and pauses where it first fails. */
  open(): Promise<void> {
    return this.work(async () => {
      const { game } = this.studio;
      const review = await this.served.review();
      this.review = review;
      if (!review.recording || game !== this.studio.game) return;
      const { seed, card, choices, inputs } = review.recording;
      const files = new Map(card.map(([path, contents]) => [path, contents === null ? null : fromBase64(contents)]));
      await this.studio.openRecording(
        { seed, card: files, choices, inputs },
        review.failures[0]?.frame ?? inputs.length,
      );
      this.recorder = this.studio.recorder;
    });
  }

  /** Gets the verdict anew, and leaves alone whatever the user has played. */
  refresh(): Promise<void> {
    if (!this.recorder || (this.isOnTimeline && !this.isEdited)) return this.open();
    return this.work(async () => {
      this.review = await this.served.review(this.review?.recording?.restarts);
    });
  }

  show(view: View): void {
    const { player } = this.studio;
    const encoded = this.pictureInQuestion?.expected;
    if (!encoded || !player.picture) return;
    const expected = new Uint16Array(fromBase64(encoded).buffer);
    const difference = findDifference(
      screenPicture(expected),
      screenPicture(player.picture.screen),
      this.review?.masks,
    );
    const screen = { Expected: expected, Actual: undefined, Difference: difference?.picture.pixels }[view];
    this.shown = { view, screen };
    player.still = screen;
    player.changed();
  }

  async accept({ accept }: ReviewedFailure): Promise<void> {
    if (accept && (await this.change({ accept }))) await this.refresh();
  }

  async saveOver(dropRules?: string[]): Promise<void> {
    const { recorder, frame, player } = this.studio;
    const restarts = this.review?.recording?.restarts ?? 0;
    const { checks, branch = recorder.inputs.length } = recorder;
    // New play ends where the user has stopped, even if they went further first.
    const end = frame > branch ? Math.max(frame, checks.at(-1)?.frame ?? 0) : Infinity;
    player.setPaused(true);
    const inputs = recorder.inputs.slice(0, end);
    if (await this.change({ restarts, inputs, branch, checks: [...checks], dropRules })) await this.open();
  }

  /** Returns whether the change was made. */
  private async change(change: TestChange): Promise<boolean> {
    this.outcome = undefined;
    let isMade = false;
    await this.work(async () => {
      const { changes, refusal, lostRules } = await this.served.change(change);
      isMade = changes !== undefined;
      if (changes) this.outcome = { text: ["Saved.", ...changes].join("\n") };
      else if (refusal) this.outcome = { text: `Not saved, since it would fail:\n${refusal}`, failed: true };
      else {
        const text = `Not saved, since the test's rules must hold in your play. These never do:\n${lostRules?.join("\n")}`;
        this.outcome = { text, failed: true, lostRules };
      }
    });
    return isMade;
  }

  private async work(task: () => Promise<void>): Promise<void> {
    this.working++;
    this.changed();
    try {
      await task();
    } catch (error) {
      this.outcome = { text: messageOf(error), failed: true };
    }
    this.working--;
    this.changed();
  }
}
