// Who gets a key or a pad's button. In order: the browser's shortcuts, the control that has the focus, the player that
// has the focus, and the first player that listens to the whole page.

export interface KeyClaimant extends HTMLElement {
  /** Whether it wants the keys while the focus is in no player. */
  readonly listensToPage: boolean;
}

const TAKES_EVERY_KEY = "input:not([type=range]), textarea, select, dialog";
const TAKES_ARROWS = "[type=range], [role=tab], [role=log]";
const TAKES_ENTER_AND_SPACE = "button, a, summary";

const claimants = new Set<KeyClaimant>();

export function claimKeys(claimant: KeyClaimant, signal: AbortSignal): void {
  claimants.add(claimant);
  signal.addEventListener("abort", () => claimants.delete(claimant));
}

/** The one player that hears the keyboard and the pads. */
export function keyOwner(): KeyClaimant | undefined {
  const all = [...claimants];
  const hasFocus = (claimant: KeyClaimant): boolean => (claimant.getRootNode() as Document).activeElement === claimant;
  return all.find(hasFocus) ?? all.find(({ listensToPage }) => listensToPage);
}

/** Whether a key is meant for the browser, or for the control that has the focus. */
export function isSpokenFor(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented) return true;
  // What holds the player, such as a page's dialog, is no rival to it.
  const holders = ancestorsOf(keyOwner());
  const path = event.composedPath().filter((target) => !holders.includes(target));
  const elements = path.filter((target) => target instanceof HTMLElement);
  const within = (selector: string): boolean => elements.some((element) => element.matches(selector));
  if (elements[0]?.isContentEditable || within(TAKES_EVERY_KEY)) return true;
  if (event.code.startsWith("Arrow")) return within(TAKES_ARROWS);
  return (event.key === "Enter" || event.key === " ") && within(TAKES_ENTER_AND_SPACE);
}

/** As the page is drawn: through slots and out of shadow trees. */
function ancestorsOf(node: Node | null | undefined): EventTarget[] {
  const parent =
    (node as Element)?.assignedSlot ?? node?.parentNode ?? (node instanceof ShadowRoot ? node.host : undefined);
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}
