import { html, type TemplateResult } from "lit";
import { CYCLES_PER_MS } from "../../../board/clock.ts";
import { baseName } from "../../../firmware/debug/source-paths.ts";
import type { FunctionTime } from "../../../formats/call-tree.ts";
import type { SlowFrame } from "../../../formats/frame-profile.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import type { Studio } from "../studio.ts";
import styles from "./profile-panel.css?inline";

const FUNCTIONS_SHOWN = 40;

/** The functions of the frame shown. The frame is run again to count them, so the game must be paused. */
class ProfilePanel extends ModelElement<Studio> {
  static override styles = withControls(styles);
  private profile: SlowFrame | undefined;
  /** The frame, build and input that `profile` is of, or is being made for. */
  private subject: unknown[] = [];
  private order: "self" | "total" = "self";

  protected override willUpdate(): void {
    const { player, frame, recorder } = this.model;
    const subject = player.paused ? [frame, player.bundle, recorder] : [];
    const isReady = !player.paused || (player.picture?.frame === frame && !player.failure);
    if (
      !isReady ||
      (subject.length === this.subject.length && subject.every((part, index) => part === this.subject[index]))
    )
      return;
    this.subject = subject;
    if (player.paused) void this.measure(subject);
    else this.profile = undefined;
  }

  protected override render(): TemplateResult {
    const { profile, order } = this;
    const { player } = this.model;
    if (!profile) {
      return html`<p class="soft">Pause, or drag the timeline, to see where a frame's time goes.</p>
        <button ?disabled=${player.paused} @click=${() => player.setPaused(true)}>Pause</button>`;
    }
    const shown = profile.functions.filter(({ isWaiting }) => !isWaiting).sort((a, b) => b[order] - a[order]);
    const hasSymbols = player.bundle?.kind === "firmware" && player.bundle.symbols !== undefined;
    return html`<div class="row">
        <h3 class="grow">Frame ${profile.frame}</h3>
        <span class="soft">${ms(profile.busy)} ms of work in ${ms(profile.total)} ms</span>
      </div>
      <div class="list" tabindex="0" role="region" aria-label="The frame's functions">
        <table>
          <tr><th>Function, in ms</th>${this.renderHeading("self", "Self")}${this.renderHeading("total", "Total")}</tr>
          ${shown.slice(0, FUNCTIONS_SHOWN).map((one) => renderRow(one, one[order] / profile.busy))}
        </table>
      </div>
      <p class="soft" ?hidden=${hasSymbols}>Open the game's .elf to see names in place of addresses.</p>`;
  }

  private renderHeading(order: "self" | "total", text: string): TemplateResult {
    const sort = (): void => {
      this.order = order;
      this.requestUpdate();
    };
    return html`<th aria-sort=${order === this.order ? "descending" : "none"}><button @click=${sort}>${text}</button></th>`;
  }

  private async measure(subject: unknown[]): Promise<void> {
    const profile = await this.model.ask((thread) => thread.call("profileFrame"));
    if (subject !== this.subject) return;
    this.profile = profile;
    this.requestUpdate();
  }
}

function renderRow({ name, file, line, isOwn, self, total }: FunctionTime, share: number): TemplateResult {
  const place = file ? `${baseName(file)}:${line}` : "";
  return html`<tr class=${isOwn ? "own" : ""} .style=${`--share: ${100 * share}%`}>
    <td title="${name} ${place}">${name.replace("Gamebuino_Meta::", "")} <span class="soft">${place}</span></td>
    <td>${ms(self)}</td><td>${ms(total)}</td>
  </tr>`;
}

function ms(cycles: number): string {
  return (cycles / CYCLES_PER_MS).toFixed(2);
}

define("gbmeta-profile-panel", ProfilePanel);
