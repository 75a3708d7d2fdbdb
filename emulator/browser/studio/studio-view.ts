import { html, nothing, type PropertyDeclarations, type TemplateResult, unsafeCSS } from "lit";
import { define, ModelElement, withControls } from "../ui/model-element.ts";
import "../ui/player-view.ts";
import theme from "../ui/theme.css?inline";
import "./tools/capture-panel.ts";
import "./games/gallery.ts";
import "./tools/inspect-panel.ts";
import { Inspector } from "./tools/inspector.ts";
import "./tools/log-panel.ts";
import "./tools/screen-probe.ts";
import "./tools/states-panel.ts";
import type { Studio } from "./studio.ts";
import styles from "./studio-view.css?inline";
import "./tools/test-panel.ts";
import "./timeline-bar.ts";

const TABS = ["Test", "Inspect", "States", "Capture", "Log"] as const;
type Tab = (typeof TABS)[number];

const TAB_STEPS: Record<string, number> = { ArrowLeft: TABS.length - 1, ArrowRight: 1 };

/** The whole page of `gbmeta play` and of the static site. */
export class StudioView extends ModelElement<Studio> {
  static override properties: PropertyDeclarations = { tab: { state: true } };
  static override styles = [unsafeCSS(theme), withControls(styles)];
  declare private tab: Tab;
  private readonly inspector: Inspector;

  constructor(studio: Studio) {
    super();
    this.model = studio;
    this.inspector = new Inspector(studio);
    this.tab = "Test";
    this.addEventListener("click", (event) => this.returnFocus(event));
  }

  protected override render(): TemplateResult {
    const { model } = this;
    const { game, buildError, warnings } = model;
    const probe = html`<gbmeta-screen-probe .model=${this.inspector}></gbmeta-screen-probe>`;
    return html`
      <main>
        <header>
          <h1>gbmeta</h1>
          <p class="grow"><b>${game?.name}</b> <span class="soft">${game?.card?.about}</span></p>
        </header>
        <gbmeta-player-view alone .model=${model.player}>
          ${this.tab === "Inspect" ? probe : nothing}
          ${buildError ? this.renderBuildError(buildError) : nothing}
        </gbmeta-player-view>
        <gbmeta-timeline .model=${model}></gbmeta-timeline>
      </main>
      <aside>
        <section aria-label="Games"><gbmeta-gallery .model=${model}></gbmeta-gallery></section>
        <section class="warnings" aria-label="Warnings" aria-live="polite" tabindex="0" ?hidden=${warnings.size === 0}>
          ${[...warnings].map((warning) => html`<p>${warning}</p>`)}
        </section>
        <section class="tools" aria-label="Tools">${this.renderTools()}</section>
      </aside>`;
  }

  protected override updated(): void {
    const title = this.model.game ? `${this.model.game.name} · gbmeta` : "gbmeta";
    if (document.title !== title) document.title = title;
  }

  private renderBuildError(error: string): TemplateResult {
    return html`<div slot="message" role="alert">
      <h3>${this.model.player.bundle ? "Cannot reload; the last build stays" : "Cannot load the game"}</h3>
      <pre>${error}</pre>
    </div>`;
  }

  private renderTools(): TemplateResult {
    const { model, tab } = this;
    const renderTab = (name: Tab): TemplateResult => html`<button
      role="tab" aria-selected=${name === tab} tabindex=${name === tab ? 0 : -1} @click=${() => (this.tab = name)}
    >${name}</button>`;
    return html`
      <div role="tablist" @keydown=${this.moveTab}>${TABS.map(renderTab)}</div>
      <div role="tabpanel" aria-label=${tab}>
        <gbmeta-test-panel .model=${model} ?hidden=${tab !== "Test"}></gbmeta-test-panel>
        <gbmeta-states-panel .model=${model} ?hidden=${tab !== "States"}></gbmeta-states-panel>
        <gbmeta-capture-panel .model=${model} ?hidden=${tab !== "Capture"}></gbmeta-capture-panel>
        ${tab === "Inspect" ? html`<gbmeta-inspect-panel .model=${this.inspector}></gbmeta-inspect-panel>` : nothing}
        ${tab === "Log" ? html`<gbmeta-log-panel .model=${model}></gbmeta-log-panel>` : nothing}
      </div>`;
  }

  private moveTab({ code }: KeyboardEvent): void {
    if (!(code in TAB_STEPS)) return;
    const index = (TABS.indexOf(this.tab) + TAB_STEPS[code]) % TABS.length;
    this.tab = TABS[index];
    this.find<HTMLElement>(`[role=tab]:nth-child(${index + 1})`).focus();
  }

  /** After a click on a tool, the keys go back to the game. */
  private returnFocus(event: MouseEvent): void {
    const player = this.find<HTMLElement>("gbmeta-player-view");
    const path = event.composedPath();
    const onControl = path.some((target) => target instanceof Element && target.matches("button, [type=range]"));
    if (event.detail > 0 && onControl && !path.includes(player)) player.focus();
  }
}

define("gbmeta-studio", StudioView);
