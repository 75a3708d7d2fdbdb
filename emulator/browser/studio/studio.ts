import type { ButtonMask } from "../../board/buttons.ts";
import { messageOf } from "../../board/errors.ts";
import type { Checkpoint } from "../../board/machine.ts";
import type { Check } from "../../formats/dev-protocol.ts";
import { zipArchive } from "../../formats/zip-archive.ts";
import type { Recording } from "../../playback/rewindable-run.ts";
import type { Moment } from "../../playback/sparse-history.ts";
import type { GameThread } from "../player/game-thread.ts";
import { Player } from "../player/player.ts";
import { Model } from "../state/model.ts";
import type { Report } from "../worker/protocol.ts";
import workerSource from "../worker/studio.worker.ts?inline";
import { waitForDebuggers } from "./debugger-watch.ts";
import { GameLog } from "./game-log.ts";
import { checksum, fingerprint } from "./games/fingerprint.ts";
import { originOf, type StudioGame } from "./games/studio-game.ts";
import { PlayRecorder } from "./play-recorder.ts";
import { OpenedTest } from "./testing/opened-test.ts";

const ALONE_ADVICE =
  "This game came with no files. If it has pictures, sounds or levels beside its .bin, open its whole folder or zip.";

/** A player with a past: it records what is played, goes back and forth in it, and replays it on each new build. */
export class Studio extends Model {
  readonly player = new Player({
    workerSource,
    archive: zipArchive,
    onStart: (seed, card) => this.startOver({ seed, card, inputs: [] }),
    onReport: (report) => this.receive(report),
  });
  games: StudioGame[] = [];
  game: StudioGame | undefined;
  /** The scenario that the game came with. */
  test: OpenedTest | undefined;
  recorder = new PlayRecorder({ seed: 0, card: new Map(), inputs: [] });
  /** Why the game on disk could not be loaded. The last good build goes on running. */
  buildError: string | undefined;
  readonly log: GameLog = new GameLog();
  /** The last frame that the game began, which is the one that failed if any has. */
  private entered = 0;
  private redrawPending = false;
  /** The frame that the timeline is being dragged to, or that the game is on its way to. */
  private destination: number | undefined;
  private seeking = false;
  private loads = 0;

  constructor() {
    super();
    // As on the command line, so that what is seen here is what a test sees.
    this.player.seed = 0;
    this.player.addEventListener("change", () => this.changed());
    waitForDebuggers(() => (this.player.bundle?.kind === "cart" ? this.player.thread : undefined));
  }

  get frame(): number {
    return this.destination ?? this.player.picture?.frame ?? 0;
  }

  /** Whether the timeline is being dragged, with only a picture of the frame on show. */
  get isPreviewing(): boolean {
    return this.destination !== undefined && !this.seeking;
  }

  /** The frame that the log is read at: the one shown, or the one that has failed. */
  get loggedFrame(): number {
    return this.player.failure ? this.entered : this.frame;
  }

  /** Those raised up to the frame shown. */
  get warnings(): string[] {
    return this.log.warningsUpTo(this.loggedFrame);
  }

  /** Names the game's code and the emulator's, both of which a checkpoint depends on. */
  get build(): string {
    return `${this.player.bundle && fingerprint(this.player.bundle)} ${checksum(workerSource)}`;
  }

  async open(game: StudioGame): Promise<void> {
    if (!this.games.includes(game)) this.games = [game, ...this.games.filter(({ files }) => !files)];
    this.game = game;
    this.buildError = undefined;
    this.test = game.test && new OpenedTest(this, game.test);
    this.test?.addEventListener("change", () => this.changed());
    this.player.paused = this.test !== undefined;
    this.player.speed = 1;
    this.player.stop();
    this.startOver({ seed: 0, card: new Map(), inputs: [] });
    await this.refresh(game);
  }

  /** Loads the game again. If it has changed, the input so far is replayed on the new build. */
  async refresh(game: StudioGame): Promise<void> {
    if (game !== this.game) return;
    const { player } = this;
    const load = ++this.loads;
    const bundle = await game.load().catch(messageOf);
    if (load !== this.loads) return;
    this.buildError = typeof bundle === "string" ? bundle : undefined;
    this.changed();
    if (typeof bundle === "string") return;
    if (!player.bundle) {
      const started = player.load(bundle, originOf(game, bundle));
      // Whoever has a game's symbols or its tests knows what files it needs.
      const cameAlone = bundle.kind === "firmware" && bundle.files.size === 0 && !bundle.symbols && !game.test;
      if (cameAlone) player.advice = ALONE_ADVICE;
      await started;
    } else {
      if (fingerprint(bundle) === fingerprint(player.bundle)) return;
      player.bundle = bundle;
      // With nothing played there is nothing to replay, and the first start may not have read the saves yet.
      await (this.recorder.inputs.length > 0 ? this.replay() : player.restart());
    }
    await this.test?.refresh();
  }

  /** Takes up another recording at its end. Checks stay on the frames that it shares with the last. */
  resume(recording: Recording, shortcut?: Moment<Checkpoint>, checks: readonly Check[] = []): Promise<void> {
    return this.replay(() => {
      const shared = this.recorder.checksSharedWith(recording);
      this.startOver(recording);
      this.recorder.addChecks([...checks, ...shared]);
    }, shortcut);
  }

  /** Takes up a test's recording, paused at `frame`. What the game saves in it is the test's, and is not kept. */
  openRecording(recording: Recording, frame: number): Promise<void> {
    this.player.setPaused(true);
    return this.replay(() => {
      this.startOver(recording);
      this.recorder.frame = frame;
      this.player.keepsSaves = false;
    });
  }

  /** Shows a picture from about `frame` at once. The game goes there only if this build has never run that frame. */
  async scrub(frame: number): Promise<void> {
    this.headFor(frame);
    const still = await this.ask((thread) => thread.call("preview", frame));
    if (this.destination !== frame) return;
    if (!still) return this.seek(frame);
    this.player.still = still;
    this.player.changed();
  }

  /** Pauses on a recorded frame. Of the calls that come while one is under way, only the last is carried out. */
  async seek(frame: number): Promise<void> {
    // The game is still on its way, or has never got as far as a frame.
    if (!this.player.picture) return;
    this.headFor(frame);
    if (this.seeking) return;
    this.seeking = true;
    for (let reached: number | undefined; this.destination !== undefined && this.destination !== reached; ) {
      reached = this.destination;
      await this.goTo(reached);
    }
    this.seeking = false;
    this.destination = undefined;
    this.changed();
  }

  /** Runs one frame: the recorded one, unless there is none or a button is held. */
  async stepForward(): Promise<void> {
    const { player, frame } = this;
    const recorded = frame < this.recorder.inputs.length && player.paused && player.buttons.held === 0;
    if (recorded) return this.seek(frame + 1);
    player.setPaused(true);
    if (!player.failure) await this.ask((thread) => thread.call("step"));
  }

  toggleMark(frame: number = this.frame): void {
    if (frame > 0) this.toggleCheck({ frame });
  }

  toggleCheck(check: Check): void {
    this.recorder.toggleCheck(check);
    this.changed();
  }

  /** Puts a question to the game's thread. If it goes wrong, the user is told and there is no answer. */
  async ask<Answer>(question: (thread: GameThread) => Promise<Answer>): Promise<Answer | undefined> {
    const { player } = this;
    if (!player.thread) await this.revive();
    const { thread } = player;
    try {
      return thread && (await question(thread));
    } catch (error) {
      if (thread === player.thread) player.tell(messageOf(error));
      return undefined;
    }
  }

  private headFor(frame: number): void {
    this.destination = Math.max(0, Math.min(frame, this.recorder.inputs.length));
    this.player.setPaused(true);
  }

  private async goTo(frame: number): Promise<void> {
    const arrive = (): void => {
      this.recorder.frame = frame;
    };
    if (!this.player.thread) return this.replay(arrive);
    this.player.failure = undefined;
    await this.ask((thread) => thread.call("seek", frame));
    arrive();
  }

  /** Starts the current build on the recording. `prepare` runs once the last run has fallen silent. */
  private replay(prepare?: () => void, shortcut?: Moment<Checkpoint>): Promise<void> {
    return this.player.launch(async (thread) => {
      prepare?.();
      this.log.dropFrom(0);
      const { recorder, player } = this;
      if (player.bundle) await thread.call("replay", player.bundle, recorder.upTo(Infinity), recorder.frame, shortcut);
    });
  }

  /** Brings a game that has hung back to its last good frame. The failure and the log stay on show. */
  private async revive(): Promise<void> {
    const { player, entered } = this;
    const { bundle, failure } = player;
    if (!bundle || !failure || entered === 0) return;
    const frame = Math.min(player.picture?.frame ?? 0, entered - 1);
    await player.launch(async (thread) => {
      player.failure = failure;
      await thread.call("replay", bundle, this.recorder.upTo(Infinity), frame);
    });
  }

  private startOver(recording: Recording): void {
    this.recorder = new PlayRecorder(recording);
    this.player.keepsSaves = true;
    this.destination = undefined;
    this.log.dropFrom(0);
  }

  private receive(report: Report): void {
    if (report.type === "entering") this.enter(report.frame, report.buttons);
    else if (report.type === "printed") this.log.print(report.frame, report.text, report.first);
    else if (report.type === "warning") this.log.warn(report.frame, report.message);
    if (report.type === "printed" || report.type === "warning") this.redrawSoon();
  }

  /** `buttons` come with a frame that is played anew. */
  private enter(frame: number, buttons: ButtonMask | undefined): void {
    // Behind a failure that is on show, the game is only revisiting frames for a capture.
    if (!this.player.failure) this.entered = frame;
    if (buttons === undefined) return;
    this.recorder.record(frame, buttons);
    this.log.dropFrom(frame);
  }

  /** A replay can print thousands of times between two refreshes of the display. */
  private redrawSoon(): void {
    if (this.redrawPending) return;
    this.redrawPending = true;
    requestAnimationFrame(() => {
      this.redrawPending = false;
      this.changed();
    });
  }
}
