import { html, type TemplateResult } from "lit";

// Each is a path to stroke on a 24x24 grid.
export const PLAY = "M7 4v16l13-8z";
export const PAUSE = "M8 5v14M16 5v14";
export const RESTART = "M4 4v5h5M4.6 9A8 8 0 1 1 4 13";
export const SOUND = "M3 9v6h4l5 4V5L7 9zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12";
export const MUTED = "M3 9v6h4l5 4V5L7 9zM16.5 9.5l5 5m0-5l-5 5";
export const KEYS = "M2 6h20v12H2zM6 10h.1M10 10h.1M14 10h.1M18 10h.1M8 14h8";
export const CARD = "M9 3h10v18H5V7zM12 7v3M15.5 7v3";
export const SCREEN = "M3 5h18v14H3zM7 9h3M7 9v3";
export const EXPAND = "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5";
export const CLOSE = "M6 6l12 12M18 6L6 18";
export const PLUS = "M12 5v14M5 12h14";
export const DOWNLOAD = "M12 4v11M7 11l5 5 5-5M5 20h14";
export const FILE = "M14 3H6v18h13V8zM14 3v5h5";
export const FOLDER = "M3 5h6l2 3h10v11H3z";
export const STEP_BACK = "M18 6v12l-9-6zM5 6v12";
export const STEP_FORWARD = "M6 6v12l9-6zM19 6v12";
export const FAST_FORWARD = "M3 6v12l8-6zM13 6v12l8-6z";
export const FLAG = "M6 21V4h13l-3 4.5 3 4.5H6";

export function icon(path: string): TemplateResult {
  return html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d=${path} /></svg>`;
}

export interface ButtonState {
  /** Only for a button that toggles. */
  pressed?: boolean;
  disabled?: boolean;
}

export function iconButton(path: string, label: string, act: () => void, state: ButtonState = {}): TemplateResult {
  const pressed = state.pressed === undefined ? null : String(state.pressed);
  return html`<button
    type="button" class="icon" title=${label} aria-label=${label}
    .ariaPressed=${pressed} ?disabled=${state.disabled} @click=${act}
  >${icon(path)}</button>`;
}
