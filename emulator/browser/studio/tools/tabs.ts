import { html, type TemplateResult } from "lit";
import type { Studio } from "../studio.ts";
import "./capture-panel.ts";
import "./inspect-panel.ts";
import type { Inspector } from "./inspector.ts";
import "./log-panel.ts";
import "./profile-panel.ts";
import "./screen-probe.ts";
import "./states-panel.ts";
import "../testing/test-panel.ts";
import "../testing/watch-panel.ts";

export interface ToolModels {
  studio: Studio;
  inspector: Inspector;
}

/** One of the tools beside the console. Its panel is on the page only while it is chosen, and keeps its state. */
export interface ToolTab {
  name: string;
  panel(models: ToolModels): TemplateResult;
  /** Lies over the screen while the tab is chosen. */
  overlay?(models: ToolModels): TemplateResult;
  /** Whether it has a use with the game that is open. Without this, it always has. */
  applies?(studio: Studio): boolean;
}

export const TABS: readonly ToolTab[] = [
  { name: "Test", panel: ({ studio }) => html`<gbmeta-test-panel .model=${studio}></gbmeta-test-panel>` },
  { name: "Watch", panel: ({ studio }) => html`<gbmeta-watch-panel .model=${studio}></gbmeta-watch-panel>` },
  {
    name: "Inspect",
    panel: ({ inspector }) => html`<gbmeta-inspect-panel .model=${inspector}></gbmeta-inspect-panel>`,
    overlay: ({ inspector }) => html`<gbmeta-screen-probe .model=${inspector}></gbmeta-screen-probe>`,
  },
  {
    name: "Profile",
    panel: ({ studio }) => html`<gbmeta-profile-panel .model=${studio}></gbmeta-profile-panel>`,
    applies: ({ player }) => player.bundle?.kind === "firmware",
  },
  { name: "States", panel: ({ studio }) => html`<gbmeta-states-panel .model=${studio}></gbmeta-states-panel>` },
  { name: "Capture", panel: ({ studio }) => html`<gbmeta-capture-panel .model=${studio}></gbmeta-capture-panel>` },
  { name: "Log", panel: ({ studio }) => html`<gbmeta-log-panel .model=${studio}></gbmeta-log-panel>` },
];
