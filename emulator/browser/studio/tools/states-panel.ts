import { createStore, get, set } from "idb-keyval";
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../../core/screen.ts";
import type { Checkpoint } from "../../../board/machine.ts";
import type { Check } from "../../../formats/dev-protocol.ts";
import type { Recording } from "../../../playback/rewindable-run.ts";
import type { Moment } from "../../../playback/sparse-history.ts";
import { explainRefusal } from "../../saves/version-store.ts";
import { define, ModelElement, withControls } from "../../ui/model-element.ts";
import { drawScreen } from "../../ui/pixels.ts";
import type { Studio } from "../studio.ts";
import styles from "./tools.css?inline";

const SLOTS = [1, 2, 3];

/** The recording is the state. The checkpoint only gets there sooner, and only on the build that made it. */
interface SaveState {
  recording: Recording;
  checks?: readonly Check[];
  screen: Uint16Array;
  savedAt: number;
  build: string;
  shortcut?: Moment<Checkpoint>;
}

const store = createStore("gbmeta-states", "slots");
/** Carries the key of each state that is saved to the other tabs. */
const otherTabs = new BroadcastChannel("gbmeta-states");

/** Keeps moments of a game to come back to. */
class StatesPanel extends ModelElement<Studio> {
  static override styles = withControls(styles);
  /** By their keys in the store. A slot that has been looked for and not found is undefined. */
  private readonly states = new Map<string, SaveState | undefined>();

  constructor() {
    super();
    otherTabs.addEventListener("message", ({ data: key }) => this.read(key));
  }

  protected override render(): TemplateResult {
    const keys = this.model.player.saves?.keys.keys ?? [];
    return html`<ul>${SLOTS.map((slot) =>
      this.renderSlot(
        slot,
        keys.map((game) => `${game} ${slot}`),
      ),
    )}</ul>`;
  }

  /** A state is saved under the first of `keys`. The others are where 0.1.0 may have left one. */
  private renderSlot(slot: number, keys: string[]): TemplateResult {
    for (const key of keys) if (!this.states.has(key)) void this.read(key);
    const state = keys.map((key) => this.states.get(key)).find(Boolean);
    const savedAt = state && new Date(state.savedAt).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const idle = this.model.frame === 0;
    return html`<li class="row slot">
      <div class="thumbnail">${guard([state], () => (state ? thumbnail(state.screen) : nothing))}</div>
      <p class="grow">
        ${state ? `Frame ${state.recording.inputs.length}` : "Empty"}<br />
        <span class="soft">${savedAt}</span>
      </p>
      <button aria-label="Save state ${slot}" ?disabled=${idle} @click=${() => this.save(keys[0])}>Save</button>
      <button aria-label="Load state ${slot}" ?disabled=${!state} @click=${() => this.load(state)}>Load</button>
    </li>`;
  }

  private async read(key: string): Promise<void> {
    const known = this.states.get(key);
    this.states.set(key, known);
    try {
      const stored = await get<SaveState>(key, store);
      // A state saved here in the meantime is newer.
      if (this.states.get(key) === known) this.states.set(key, stored);
      this.requestUpdate();
    } catch {
      // Saving a state says so if the store is forbidden.
    }
  }

  private async save(key: string): Promise<void> {
    const { model } = this;
    const { picture } = model.player;
    if (!picture) return;
    const { frame, screen } = picture;
    const recording = model.recorder.upTo(frame);
    const checks = model.recorder.checksSharedWith(recording);
    const moment = { recording, checks, screen, savedAt: Date.now(), build: model.build };
    const state = { ...moment, shortcut: await model.ask((thread) => thread.call("shortcutTo", frame)) };
    try {
      await set(key, state, store);
      otherTabs.postMessage(key);
    } catch (error) {
      model.player.tell(`${explainRefusal(error)}, so this state lasts only until you leave.`);
    }
    this.states.set(key, state);
    this.requestUpdate();
  }

  private async load(state: SaveState | undefined): Promise<void> {
    if (!state) return;
    const { model } = this;
    model.player.takeKeys();
    await model.resume(state.recording, state.build === model.build ? state.shortcut : undefined, state.checks);
  }
}

function thumbnail(screen: Uint16Array): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: SCREEN_WIDTH, height: SCREEN_HEIGHT });
  drawScreen(canvas, screen);
  return canvas;
}

define("gbmeta-states-panel", StatesPanel);
