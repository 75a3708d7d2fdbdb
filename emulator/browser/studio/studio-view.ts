import { html, nothing, type PropertyDeclarations, type TemplateResult, unsafeCSS } from "lit";
import { cache } from "lit/directives/cache.js";
import { define, ModelElement, withControls } from "../ui/model-element.ts";
import "../ui/player-view.ts";
import theme from "../ui/theme.css?inline";
import "./games/gallery.ts";
import type { Studio } from "./studio.ts";
import styles from "./studio-view.css?inline";
import { Inspector } from "./tools/inspector.ts";
import "./timeline-bar.ts";
import { TABS, type ToolModels, type ToolTab } from "./tools/tabs.ts";

const TAB_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The whole page of `gbmeta play` and of the static site. */
export class StudioView extends ModelElement<Studio> {
  static override properties: PropertyDeclarations = { chosen: { state: true } };
  static override styles = [unsafeCSS(theme), withControls(styles)];
  declare private chosen: ToolTab;
  private readonly tools: ToolModels;
  private shownNotice: string | undefined;

  constructor(studio: Studio) {
    super();
    this.model = studio;
    this.tools = { studio, inspector: new Inspector(studio) };
    this.chosen = TABS[0];
    this.addEventListener("click", (event) => this.returnFocus(event));
  }

  private get tabs(): ToolTab[] {
    return TABS.filter((tab) => tab.applies?.(this.model) ?? true);
  }

  private get tab(): ToolTab {
    return this.tabs.includes(this.chosen) ? this.chosen : TABS[0];
  }

  protected override render(): TemplateResult {
    const { model } = this;
    const { game, buildError, warnings } = model;
    return html`
      <main>
        <header>
          <h1>gbmeta</h1>
          <p class="grow"><b>${game?.name}</b> <span class="soft">${game?.card?.about}</span></p>
        </header>
        <gbmeta-player-view alone .model=${model.player}>
          ${this.tab.overlay?.(this.tools)}
          ${buildError ? this.renderBuildError(buildError) : nothing}
        </gbmeta-player-view>
        <gbmeta-timeline .model=${model}></gbmeta-timeline>
      </main>
      <aside>
        <section aria-label="Games" class=${model.test ? "last" : ""}><gbmeta-gallery .model=${model}></gbmeta-gallery></section>
        <section class="warnings" aria-label="Warnings" aria-live="polite" tabindex="0" ?hidden=${warnings.length === 0}>
          ${warnings.map((warning) => html`<p>${warning}</p>`)}
        </section>
        <section class="tools" aria-label="Tools">${this.renderTools()}</section>
      </aside>`;
  }

  protected override updated(): void {
    const title = this.model.game ? `${this.model.game.name} · gbmeta` : "gbmeta";
    if (document.title !== title) document.title = title;
    // On a phone the tools are below the console, where a notice about them shows.
    const { notice } = this.model.player;
    if (notice && notice !== this.shownNotice) scrollTo(0, 0);
    this.shownNotice = notice;
  }

  private renderBuildError(error: string): TemplateResult {
    return html`<div slot="message" role="alert">
      <h3>${this.model.player.bundle ? "Cannot reload; the last build stays" : "Cannot load the game"}</h3>
      <pre>${error}</pre>
    </div>`;
  }

  private renderTools(): TemplateResult {
    const { tab } = this;
    const renderTab = (other: ToolTab): TemplateResult => html`<button
      role="tab" aria-selected=${other === tab} tabindex=${other === tab ? 0 : -1} @click=${() => (this.chosen = other)}
    >${other.name}</button>`;
    return html`
      <div role="tablist" @keydown=${this.moveTab}>${this.tabs.map(renderTab)}</div>
      <div role="tabpanel" aria-label=${tab.name}>${cache(tab.panel(this.tools))}</div>`;
  }

  private moveTab({ code }: KeyboardEvent): void {
    if (!(code in TAB_STEPS)) return;
    const { tabs } = this;
    const index = (tabs.indexOf(this.tab) + TAB_STEPS[code] + tabs.length) % tabs.length;
    this.chosen = tabs[index];
    this.find<HTMLElement>(`[role=tab]:nth-child(${index + 1})`).focus();
  }

  /** After a click on a tool, the keys go back to the game. */
  private returnFocus(event: MouseEvent): void {
    const path = event.composedPath();
    const onControl = path.some((target) => target instanceof Element && target.matches("button, [type=range]"));
    if (event.detail > 0 && onControl && !path.includes(this.find("gbmeta-player-view"))) this.model.player.takeKeys();
  }
}

define("gbmeta-studio", StudioView);
