/** State that elements show. */
export class Model extends EventTarget {
  /** Sends a `change` event, to have them look again. */
  changed(): void {
    this.dispatchEvent(new Event("change"));
  }
}
