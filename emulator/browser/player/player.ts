import type { ButtonMask } from "../../board/buttons.ts";
import type { CardOverlay } from "../../board/card.ts";
import { messageOf } from "../../board/errors.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { Archive } from "../../formats/zip-archive.ts";
import { HeldButtons } from "../input/held-buttons.ts";
import { findSaveKeys, type GameOrigin } from "../saves/game-directory.ts";
import { GameSaves, type SaveWrite } from "../saves/game-saves.ts";
import { explainRefusal } from "../saves/version-store.ts";
import { SoundOutput } from "../sound/sound-output.ts";
import { Model } from "../state/model.ts";
import { MAY_LACK_DOWNLOADS } from "../ui/files.ts";
import type { Report, ShownFrame } from "../worker/protocol.ts";
import { GameThread } from "./game-thread.ts";

export interface PlayerOptions {
  /** The script of a worker that runs this player's kinds of game. */
  workerSource: string;
  /** Lets saves be exported and imported all together. */
  archive?: Archive;
  /** Called before a game starts from its beginning. */
  onStart?(seed: number, card: CardOverlay): void;
  onReport?(report: Report): void;
}

/** One game being played: its thread, buttons, sound and saves. */
export class Player extends Model {
  readonly buttons = new HeldButtons((buttons) => {
    if (this.launching || !(this.bundle || this.failure)) this.pressedEarly |= buttons;
    this.hasBeenPlayed ||= buttons !== 0;
    this.send("hold", buttons);
    this.changed();
  });
  readonly sound = new SoundOutput();
  bundle: GameBundle | undefined;
  saves: GameSaves | undefined;
  /** False while what is played is not the user's own game. */
  keepsSaves = true;
  /** Without one, each start draws its own. */
  seed: number | undefined;
  picture: ShownFrame | undefined;
  /** Shown until the next picture, while the studio looks into the past. */
  still: Uint16Array | undefined;
  paused = false;
  speed = 1;
  /** While a dialog lies over the game, it runs only as far as its first picture. */
  private covered = false;
  /** Why the game has stopped, or never started. */
  failure: string | undefined;
  /** What the user might do about a failure, beyond what it says. */
  advice: string | undefined;
  /** Something that the user should know, while the game goes on. */
  notice: string | undefined;
  /** Absent before the first start, and after a game has hung or failed to start. */
  thread: GameThread | undefined;
  /** Stands for the start that is under way. A later one takes its place. */
  private launching: object | undefined;
  /** What has been pressed while the game was still on its way. Its first frames get that as a tap. */
  private pressedEarly: ButtonMask = 0;
  private origin: GameOrigin | undefined;
  private hasBeenPlayed = false;
  private readonly told = new Set<string>();

  constructor(readonly options: PlayerOptions) {
    super();
  }

  /** What is on show. */
  get screen(): Uint16Array | undefined {
    return this.still ?? this.picture?.screen;
  }

  /** Whether something keeps the game from running. */
  get waiting(): boolean {
    return Boolean(this.paused || this.failure || document.hidden || (this.covered && this.picture?.frame));
  }

  /** Starts a game with its saves. */
  load(bundle: GameBundle, origin: GameOrigin): Promise<void> {
    // A thread of its own, so that nothing late from the last game is taken for this one's.
    this.stop();
    this.origin = origin;
    this.told.clear();
    this.bundle = bundle;
    return this.restart();
  }

  /** `writes` go to the saves first. */
  async restart(writes?: readonly SaveWrite[]): Promise<void> {
    const { bundle } = this;
    if (!bundle) return;
    await this.launch(async (thread, superseded) => {
      const saves = this.saves as GameSaves;
      if (writes) await saves.write(writes, true);
      const card = await saves.readCard();
      if (superseded()) return;
      const seed = this.seed ?? crypto.getRandomValues(new Uint32Array(1))[0];
      this.options.onStart?.(seed, card);
      await thread.call("start", bundle, seed, card);
    });
  }

  /** Has `start` put a game into the thread, and then lets it run. */
  async launch(start: (thread: GameThread, superseded: () => boolean) => Promise<void>): Promise<void> {
    const launching = {};
    const superseded = (): boolean => this.launching !== launching;
    this.launching = launching;
    // Once the thread has paused, the last run's final input and saves are in.
    const reusable = await this.thread?.pause();
    if (superseded()) return;
    if (!reusable) this.dropThread();
    this.failure = undefined;
    try {
      this.thread ??= this.createThread();
      void this.sound.open();
      this.send("hold", this.buttons.held);
      const { thread } = this;
      await this.openSaves(thread, superseded);
      if (!superseded()) await start(thread, superseded);
    } catch (error) {
      if (superseded()) return;
      this.failure ??= messageOf(error);
      this.dropThread();
    }
    if (superseded()) return;
    this.launching = undefined;
    this.keepPace();
    if (!this.paused) for (const extra of [this.pressedEarly, 0]) this.send("hold", this.buttons.held | extra);
    this.pressedEarly = 0;
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this.keepPace();
  }

  setCovered(covered: boolean): void {
    this.covered = covered;
    this.keepPace();
  }

  /** Has the console take the focus, from a control whose work is done. */
  takeKeys(): void {
    this.dispatchEvent(new Event("takekeys"));
  }

  /** Tells the thread how fast to run. A hidden tab's game waits for its player. */
  keepPace(): void {
    if (!this.launching) this.send("setSpeed", this.waiting ? 0 : this.speed);
    this.changed();
  }

  tell(notice: string | undefined): void {
    this.notice = notice;
    this.changed();
  }

  /** Ends the game and frees its thread. `failure` is shown in its place. */
  stop(failure?: string): void {
    this.dropThread();
    this.saves?.close();
    this.launching = this.bundle = this.saves = this.picture = this.still = this.notice = this.advice = undefined;
    this.failure = failure;
    this.changed();
  }

  /** A new build may be another game altogether, or come with other files. */
  private async openSaves(thread: GameThread, superseded: () => boolean): Promise<void> {
    const { bundle, origin, saves: earlier } = this;
    if (!bundle || !origin || earlier?.bundle === bundle) return;
    const identity = bundle.identity ?? (await thread.call("identify", bundle));
    const keys = await findSaveKeys(identity, origin);
    if (superseded()) return;
    earlier?.close();
    this.saves = new GameSaves(bundle, identity, keys, {
      onOtherTab: () =>
        this.tellOnce("This game has also saved in another tab. The newest save counts; the other stays under Saves."),
      onRefusal: (error) => {
        // What a game writes as it starts is nothing that its player would miss.
        if (!this.hasBeenPlayed) return;
        const advice = MAY_LACK_DOWNLOADS ? "" : " To keep it, export it under Saves.";
        this.tellOnce(`${explainRefusal(error)}, so this save lasts only until you leave.${advice}`);
      },
    });
    if (earlier) await this.saves.readCard();
  }

  private tellOnce(notice: string): void {
    if (!this.told.has(notice)) this.tell(notice);
    this.told.add(notice);
  }

  private dropThread(): void {
    this.thread?.stop();
    this.thread = undefined;
  }

  private createThread(): GameThread {
    return new GameThread(this.options.workerSource, this.bundle?.kind === "cart", {
      onReport: (report) => this.receive(report),
      onLost: (problem) => {
        this.dropThread();
        this.failure = `${this.bundle?.name} ${problem}`;
        this.changed();
      },
    });
  }

  private receive(report: Report): void {
    if (report.type === "picture") [this.picture, this.still] = [report.picture, undefined];
    else if (report.type === "failure") this.failure = report.message;
    else if (report.type === "sound") this.sound.play(report.samples);
    else if (report.type === "saved" && this.keepsSaves) void this.saves?.write(report.writes, report.branched);
    this.options.onReport?.(report);
    if (report.type === "picture" && this.covered) this.keepPace();
    else if (report.type === "picture" || report.type === "failure") this.changed();
  }

  /** For commands that fail only if the thread is stopped, which is reported already. */
  private send(name: "hold" | "setSpeed", value: number): void {
    this.thread?.call(name, value).catch(() => {});
  }
}
