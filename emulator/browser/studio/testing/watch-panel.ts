import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { MAX_EXPRESSION_LENGTH } from "../../../snapshot/expressions/limits.ts";
import { Preference } from "../../state/preferences.ts";
import { CLOSE, iconButton } from "../../ui/icons.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { ShownFrame, WatchedValue } from "../../worker/protocol.ts";
import type { Studio } from "../studio.ts";
import toolStyles from "../tools/tools.css?inline";
import styles from "./testing.css?inline";

/** Shows expressions as the game plays and scrubs, and turns their values into expects of the test being recorded. */
class WatchPanel extends ModelElement<Studio> {
  static override properties: PropertyDeclarations = { completions: { state: true } };
  static override styles = withControls(toolStyles + styles);
  declare private completions: string[] | undefined;
  /** By the game's key. */
  private readonly lists = new Preference<Record<string, string[]>>("watch", {});
  private answer: { frame: number; values: Map<string, WatchedValue> } | undefined;
  /** What the last question was about. */
  private asked: { picture?: ShownFrame; expressions?: string[] } = {};
  private asking = false;

  private get expressions(): string[] | undefined {
    return this.lists.value[this.model.game?.saveKey ?? ""];
  }

  private set expressions(expressions: string[]) {
    this.lists.refresh();
    this.lists.value = { ...this.lists.value, [this.model.game?.saveKey ?? ""]: expressions };
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { expressions = [], completions = [] } = this;
    return html`
      <p class="soft" ?hidden=${expressions.length > 0}>
        Watch a cart's exports, a compiled game's variables if it has an .elf, or $sound, saved(0) and the like.
      </p>
      <ul class="watches" ?hidden=${expressions.length === 0}>${expressions.map((text) => this.renderWatch(text))}</ul>
      <form class="row" @submit=${this.add}>
        <input
          class="grow code" aria-label="Expression" placeholder="hero.x" list="names" maxlength=${MAX_EXPRESSION_LENGTH}
          autocomplete="off" autocapitalize="off" spellcheck="false" @focus=${this.complete} @input=${this.complete}
        />
        <datalist id="names">${completions.map((value) => html`<option value=${value}></option>`)}</datalist>
        <button>Add</button>
      </form>`;
  }

  protected override updated(): void {
    const { model, expressions } = this;
    const { picture } = model.player;
    if (!this.isConnected || !expressions?.length || !picture) return;
    // Dragging the timeline only previews pictures, and values need the game itself to be there.
    if (model.isPreviewing) void model.seek(model.frame);
    else if (!this.asking && (picture !== this.asked.picture || expressions !== this.asked.expressions)) {
      void this.ask(picture, expressions);
    }
  }

  private renderWatch(text: string): TemplateResult {
    const { answer, model } = this;
    const value = answer?.values.get(text);
    const expect = value?.expectation;
    const check = answer && expect && answer.frame > 0 ? { frame: answer.frame, expect } : undefined;
    const remove = (): void => {
      this.expressions = (this.expressions ?? []).filter((other) => other !== text);
    };
    return html`<li class="row">
      <p class="grow"><code class="soft">${text}</code><br /><output
        class="code ${value?.failed ? "error" : ""}" aria-label=${text} aria-live="off"
      >${value?.text}</output></p>
      <button
        class="chip" aria-label="Expect ${text}" title=${expect ?? nothing} ?disabled=${!check}
        aria-pressed=${check !== undefined && model.recorder.hasCheck(check)}
        @click=${() => check && model.toggleCheck(check)}
      >Expect</button>
      ${iconButton(CLOSE, `Stop watching ${text}`, remove)}
    </li>`;
  }

  private async ask(picture: ShownFrame, expressions: string[]): Promise<void> {
    this.asked = { picture, expressions };
    this.asking = true;
    // A game that has hung or crashed says so itself.
    const reply = await this.model.player.thread?.call("watch", expressions).catch(() => undefined);
    this.answer = reply && {
      frame: reply.frame,
      values: new Map(reply.values.map((value, i) => [expressions[i], value])),
    };
    this.asking = false;
    this.requestUpdate();
  }

  private async complete(): Promise<void> {
    const { value } = this.find<HTMLInputElement>("input");
    this.completions = await this.model.player.thread?.call("complete", value).catch(() => undefined);
  }

  private add(event: SubmitEvent): void {
    event.preventDefault();
    const field = this.find<HTMLInputElement>("input");
    const text = field.value.trim();
    if (text) this.expressions = [...new Set([...(this.expressions ?? []), text])];
    field.value = "";
    this.model.player.takeKeys();
  }
}

define("gbmeta-watch-panel", WatchPanel);
