import { html, nothing, type TemplateResult } from "lit";
import type { ReviewedFailure } from "../../../formats/dev-protocol.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { Studio } from "../studio.ts";
import toolStyles from "../tools/tools.css?inline";
import { type OpenedTest, VIEWS } from "./opened-test.ts";
import styles from "./testing.css?inline";

/** Why the opened test fails, and the two ways to mend it. */
class VerdictPanel extends ModelElement<Studio> {
  static override styles = withControls(toolStyles + styles);

  protected override render(): TemplateResult | typeof nothing {
    const { test } = this.model;
    if (!test) return nothing;
    const { review, outcome, isBusy } = test;
    const verdict = isBusy ? "is running…" : review?.failures.length ? "fails" : "passes";
    const lost = outcome?.lostRules;
    return html`<section class="verdict" aria-label="Opened test" aria-busy=${isBusy}>
      <h3 class="grow ${verdict === "fails" ? "error" : ""}" ?hidden=${!review && !isBusy}>
        ${review?.name ?? "The test"} ${verdict}
      </h3>
      <p class="soft" ?hidden=${!review?.description}>${review?.description}</p>
      <ul class="failures" ?hidden=${!review?.failures.length}>
        ${review?.failures.map((failure) => this.renderFailure(failure, test))}
      </ul>
      ${this.renderPicture(test)}
      <div class="row">
        <button ?disabled=${isBusy || !test.isEdited} @click=${() => test.saveOver()}>Save over test</button>
        <button ?disabled=${isBusy} @click=${() => test.open()}>Open again</button>
      </div>
      <p role="status" class="outcome ${outcome?.failed ? "error" : ""}">${outcome?.text}</p>
      <div class="row" ?hidden=${!lost}>
        <button ?disabled=${isBusy || !test.isEdited} @click=${() => test.saveOver(lost)}>Save without them</button>
      </div>
    </section>`;
  }

  private renderFailure(failure: ReviewedFailure, test: OpenedTest): TemplateResult {
    const { frame, message } = failure;
    const { model } = this;
    const isGone = !test.isOnTimeline || (frame ?? 0) > (model.recorder.branch ?? Infinity);
    const button =
      frame === undefined
        ? failure.accept && this.renderAccept(failure, test)
        : html`<button
            class="chip" aria-label="Go to frame ${frame}" aria-pressed=${frame === model.frame} ?disabled=${isGone}
            @click=${() => model.seek(frame)}
          >${frame}</button>`;
    return html`<li class="row"><pre class="grow">${message}</pre>${button}</li>`;
  }

  private renderPicture(test: OpenedTest): TemplateResult | typeof nothing {
    const failure = test.pictureInQuestion;
    if (!failure) return nothing;
    const views = VIEWS.map(
      (view) => html`<button aria-pressed=${view === test.view} @click=${() => test.show(view)}>${view}</button>`,
    );
    return html`
      <div class="row" role="group" aria-label="Picture shown" ?hidden=${!failure.expected}>${views}</div>
      <div class="row">${this.renderAccept(failure, test)}</div>`;
  }

  private renderAccept(failure: ReviewedFailure, test: OpenedTest): TemplateResult {
    return html`<button ?disabled=${test.isBusy} @click=${() => test.accept(failure)}>
      ${failure.accept === true ? "Accept every frame" : "Accept picture"}
    </button>`;
  }
}

define("gbmeta-verdict-panel", VerdictPanel);
