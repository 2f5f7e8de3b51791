// The page's side of what a step does to an element other than click it or type into it.

import { closest, matches } from "../native.ts";
import { resolve } from "./refs.ts";
import { agent, ancestry, elementsIn, styleOf } from "./tree.ts";

/** Gives an element the focus, as the Tab key would in the end. Reports whether it has it. */
export function focusOn(ref: number): boolean {
  const element = resolve(ref);
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  return element !== null && agent.focusedElement() === element;
}

/** Takes the focus from a field, as a click on a blank part of the page would. */
export function blur(ref: number): boolean {
  const element = resolve(ref);
  if (element instanceof HTMLElement) element.blur();
  return element !== null;
}

/** Puts back what readyOption changed, unless the key took effect. Reports whether it did. */
let finishPick = (): boolean => true;

/**
 * Readies a closed select so that one press of the down arrow chooses an option, which brings the browser's own input
 * and change events, once. Returns whether the key is needed, or null if the option cannot be chosen this way.
 */
export function readyOption(ref: number, index: number): boolean | null {
  const select = resolve(ref);
  if (!(select instanceof HTMLSelectElement)) return null;
  const option = select.options[index];
  const isOffered = (part: Element | null): boolean => !part || getComputedStyle(part).display !== "none";
  if (!option || matches(option, ":disabled") || !isOffered(option) || !isOffered(closest(option, "optgroup")))
    return null;
  // A select that the page styles itself opens on that key. And taking the focus may have had the list filled anew.
  if (styleOf(select).appearance === "base-select" || !focusOn(ref) || select.options[index] !== option) return null;
  const before = select.selectedIndex;
  if (before === index) return false;
  let chosen = false;
  const heard = (): void => {
    chosen = true;
  };
  const root = select.getRootNode() instanceof ShadowRoot ? select.getRootNode() : window;
  root.addEventListener("input", heard, true);
  finishPick = () => {
    root.removeEventListener("input", heard, true);
    if (!chosen) select.selectedIndex = before;
    return chosen;
  };
  select.selectedIndex = index - 1;
  return true;
}

export const optionChosen = (): boolean => finishPick();

/** How far around a list its scroller may be. */
const SCROLLER_DEPTH = 4;
/** The share of a list's height by which it is scrolled, so that no option is passed over. */
const PAGE = 0.9;

/** Scrolls a list to its top, or on by a page. Reports whether it moved. */
export function scrollList(ref: number, toTop: boolean): boolean {
  const list = resolve(ref);
  if (!list) return false;
  const scrolls = (element: Element): boolean =>
    element.clientHeight > 0 &&
    element.scrollHeight > element.clientHeight + 1 &&
    styleOf(element).overflowY !== "visible";
  const room = (element: Element): number => element.scrollHeight - element.clientHeight;
  const [inner] = elementsIn(list)
    .filter(scrolls)
    .sort((a, b) => room(b) - room(a));
  const scroller = inner ?? ancestry(list).slice(0, SCROLLER_DEPTH).find(scrolls);
  if (!scroller) return false;
  const before = scroller.scrollTop;
  scroller.scrollTo({ top: toTop ? 0 : before + scroller.clientHeight * PAGE, behavior: "instant" });
  return scroller.scrollTop !== before;
}

let lastDragOver: Event | undefined;

function draggedOver(event: Event): void {
  lastDragOver = event;
}

export function watchDrag(): void {
  lastDragOver = undefined;
  addEventListener("dragover", draggedOver, true);
}

/** Whether the page would take what is being dragged. If not, a drop would have the browser open the file. */
export function acceptsDrop(): boolean {
  removeEventListener("dragover", draggedOver, true);
  const [target] = lastDragOver?.composedPath() ?? [];
  return lastDragOver?.defaultPrevented === true || (target instanceof HTMLInputElement && target.type === "file");
}
