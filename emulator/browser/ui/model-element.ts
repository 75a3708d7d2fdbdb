/// <reference path="../inline.d.ts" />
import { type CSSResult, LitElement, type PropertyDeclarations, unsafeCSS } from "lit";
import type { Model } from "../state/model.ts";
import controls from "./controls.css?inline";

/** Shows a model, which it is given before it joins the page, and draws itself again when that changes. */
export class ModelElement<Shown extends Model> extends LitElement {
  static override properties: PropertyDeclarations = { model: { attribute: false } };
  declare model: Shown;
  private connection = new AbortController();

  /** Aborts when the element leaves the page. */
  protected get signal(): AbortSignal {
    return this.connection.signal;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.connection = new AbortController();
    this.follow(this.model);
    // The model may have moved on while the element was off the page.
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.connection.abort();
  }

  /** Draws again when `model` changes, until the element leaves the page. */
  protected follow(model: Model): void {
    model.addEventListener("change", () => this.requestUpdate(), { signal: this.signal });
  }

  protected find<Found extends Element>(selector: string): Found {
    return this.renderRoot.querySelector(selector) as Found;
  }
}

/** An element's own style sheet, over the one for buttons and fields. */
export function withControls(sheet: string): CSSResult[] {
  return [controlStyles, unsafeCSS(sheet)];
}

const controlStyles = unsafeCSS(controls);

/** Two copies of the player may meet on one page. */
export function define(tag: string, element: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, element);
}
