import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import { messageOf } from "../../../board/errors.ts";
import { download } from "../../ui/files.ts";
import { CLOSE, FLAG, icon } from "../../ui/icons.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { StudioGame } from "../games/studio-game.ts";
import type { Studio } from "../studio.ts";
import { zipTest } from "./test-zip.ts";
import styles from "./tools.css?inline";

const NAME_PATTERN = String.raw`\s*[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .\-]{0,99}`;

/** Turns what has been played into a scenario with its baselines. */
class TestPanel extends ModelElement<Studio> {
  static override properties: PropertyDeclarations = { outcome: { state: true }, saving: { state: true } };
  static override styles = withControls(styles);
  declare private outcome: { game: StudioGame | undefined; text: string; failed?: boolean } | undefined;
  declare private saving: boolean;

  protected override render(): TemplateResult {
    const { model } = this;
    const outcome = this.outcome?.game === model.game ? this.outcome : undefined;
    const { marks } = model.recorder;
    const nothingPlayed = model.frame === 0 && marks.length === 0;
    return html`
      <p class="soft">
        Everything you play is recorded. Mark the frames that should always look as they do now, or save with none to
        check this one.
      </p>
      <div class="row">
        <button ?disabled=${model.frame === 0} @click=${() => model.toggleMark()}>
          ${icon(FLAG)} ${marks.includes(model.frame) ? "Unmark frame" : "Mark frame"}
        </button>
        ${marks.map((frame) => this.renderMark(frame))}
      </div>
      <form class="row" @submit=${this.submit}>
        <input
          class="grow" name="name" aria-label="Test name" placeholder="Name (optional)" autocomplete="off"
          pattern=${NAME_PATTERN} title="Up to 100 letters, digits, spaces, dots, - and _"
        />
        <button class="primary" ?disabled=${this.saving || nothingPlayed}>Save as test</button>
      </form>
      <p role="status" class="outcome ${outcome?.failed ? "error" : ""}">${outcome?.text}</p>`;
  }

  private renderMark(frame: number): TemplateResult {
    return html`<button class="chip" aria-label="Unmark frame ${frame}" @click=${() => this.model.toggleMark(frame)}>
      ${frame}${icon(CLOSE)}
    </button>`;
  }

  private async submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const { game } = this.model;
    this.saving = true;
    this.outcome = undefined;
    const field = this.find<HTMLInputElement>("input");
    try {
      this.outcome = { game, text: await this.save(field.value.trim()) };
      field.value = "";
      this.model.player.takeKeys();
    } catch (error) {
      this.outcome = { game, text: messageOf(error), failed: true };
    }
    this.saving = false;
  }

  private async save(givenName: string): Promise<string> {
    const { game, recorder, frame, player } = this.model;
    const frames = recorder.marks.length > 0 ? [...recorder.marks] : [frame];
    const lastFrame = frames[frames.length - 1];
    const recording = recorder.upTo(lastFrame);
    if (!game || !player.thread) throw new Error("The game has stopped. Go back along the timeline, and save again.");
    const screens = await player.thread.call("screensAt", frames);
    const name = givenName || `frame-${lastFrame}`;
    const zip = await zipTest(name, game, recording, new Map(frames.map((marked, index) => [marked, screens[index]])));
    if (game.storeTest) return `Saved ${await game.storeTest(zip)}. Run it with gbmeta test.`;
    download(`${name}.zip`, zip);
    return `Downloaded ${name}.zip. Unpack it anywhere, and run gbmeta test there.`;
  }
}

define("gbmeta-test-panel", TestPanel);
