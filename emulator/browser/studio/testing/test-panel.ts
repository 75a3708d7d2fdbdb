import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import { messageOf } from "../../../board/errors.ts";
import { download } from "../../ui/files.ts";
import { CLOSE, FLAG, icon, iconButton } from "../../ui/icons.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { StudioGame } from "../games/studio-game.ts";
import type { Studio } from "../studio.ts";
import toolStyles from "../tools/tools.css?inline";
import { zipTest } from "./test-zip.ts";
import styles from "./testing.css?inline";
import "./verdict-panel.ts";
import { repeat } from "lit/directives/repeat.js";
import { foldPath } from "../../../board/card.ts";
import type { Check } from "../../../formats/dev-protocol.ts";
import { frameName, SNAPSHOT_NAME } from "../../../snapshot/scenario.ts";

const NAME_PATTERN = String.raw`\s*[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .\-]{0,99}`;

/** Turns what has been played into a scenario with its baselines. */
class TestPanel extends ModelElement<Studio> {
  static override properties: PropertyDeclarations = { outcome: { state: true }, saving: { state: true } };
  static override styles = withControls(toolStyles + styles);
  declare private outcome: { game: StudioGame | undefined; text: string; failed?: boolean } | undefined;
  declare private saving: boolean;

  protected override render(): TemplateResult {
    const { model } = this;
    const outcome = this.outcome?.game === model.game ? this.outcome : undefined;
    const { marks, checks } = model.recorder;
    const nothingPlayed = model.frame === 0 && checks.length === 0;
    return html`
      ${model.test && html`<gbmeta-verdict-panel .model=${model}></gbmeta-verdict-panel>`}
      <p class="soft">
        Everything you play is recorded. Mark the frames that should always look as they do now, and expect values under
        Watch. Save with neither to check this frame.
      </p>
      <div class="row">
        <button ?disabled=${model.frame === 0} @click=${() => model.toggleMark()}>
          ${icon(FLAG)} ${marks.includes(model.frame) ? "Unmark frame" : "Mark frame"}
        </button>
      </div>
      <ul class="checks" ?hidden=${checks.length === 0}>
        ${repeat(
          checks,
          ({ frame, expect }) => `${frame} ${expect}`,
          (check) => this.renderCheck(check),
        )}
      </ul>
      <form class="row" @submit=${this.submit}>
        <input
          class="grow" name="name" aria-label="Test name" placeholder="Name (optional)" autocomplete="off"
          pattern=${NAME_PATTERN} title="Up to 100 letters, digits, spaces, dots, - and _"
        />
        <button class="primary" ?disabled=${this.saving || nothingPlayed}>Save as test</button>
      </form>
      <p role="status" class="outcome ${outcome?.failed ? "error" : ""}">${outcome?.text}</p>`;
  }

  private renderCheck(check: Check): TemplateResult {
    const { model } = this;
    const { frame, name = "", expect } = check;
    const rename = ({ target }: Event): void =>
      model.recorder.nameMark(frame, (target as HTMLInputElement).value.trim());
    const detail = expect
      ? html`<code class="grow">${expect}</code>`
      : html`<input
          class="grow" aria-label="Name of the mark on frame ${frame}" placeholder="Snapshot's name (optional)"
          autocomplete="off" maxlength="60" .value=${name} @change=${rename}
          @keydown=${({ key }: KeyboardEvent) => key === "Enter" && model.player.takeKeys()}
        />`;
    const label = expect ? `Remove expect ${expect}` : `Unmark frame ${frame}`;
    return html`<li class="row">
      <button class="chip frame-number" aria-label="Go to frame ${frame}" @click=${() => model.seek(frame)}>${frame}</button>
      ${detail} ${iconButton(CLOSE, label, () => model.toggleCheck(check))}
    </li>`;
  }

  private async submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const { game } = this.model;
    this.saving = true;
    this.outcome = undefined;
    const field = this.find<HTMLInputElement>("form input");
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
    const checks = recorder.checks.length > 0 ? recorder.checks : [{ frame }];
    const marks = checks.filter(({ expect }) => !expect);
    checkNames(marks);
    const lastFrame = checks[checks.length - 1].frame;
    const recording = recorder.upTo(lastFrame);
    if (!game || !player.thread) throw new Error("The game has stopped. Go back along the timeline, and save again.");
    const frames = marks.map((mark) => mark.frame);
    const pictures = await player.thread.call("screensAt", frames);
    const screens = new Map(marks.map((mark, index) => [mark.name ?? mark.frame, pictures[index]]));
    const strict = this.model.log.warningsUpTo(lastFrame).length === 0;
    const name = givenName || `frame-${lastFrame}`;
    const zip = await zipTest(name, game, recording, { checks, screens, strict });
    if (game.storeTest) return `Saved ${await game.storeTest(zip)}. Run it with gbmeta test.`;
    download(`${name}.zip`, zip);
    return `Downloaded ${name}.zip. Unpack it anywhere, and run gbmeta test there.`;
  }
}

function checkNames(marks: readonly Check[]): void {
  const taken = new Set<string>();
  for (const { frame, name = frameName(frame) } of marks) {
    if (!SNAPSHOT_NAME.test(name))
      throw new Error(`"${name}" cannot name a file. Use letters, digits, spaces, dots, - and _.`);
    if (taken.has(foldPath(name))) throw new Error(`Two marks are called "${name}". Rename one.`);
    taken.add(foldPath(name));
  }
}

define("gbmeta-test-panel", TestPanel);
