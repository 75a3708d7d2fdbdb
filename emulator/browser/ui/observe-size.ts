/** Calls `onResize` once `element` is laid out and whenever its size changes, until `signal` aborts. */
export function observeSize(element: Element, signal: AbortSignal, onResize: () => void): void {
  const observer = new ResizeObserver(onResize);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}
